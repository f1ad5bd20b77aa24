#include "decode/decode_stages.hpp"
#include "decode/separate_stages.hpp"
#include "exec/kernel.cuh"

BALEEN_KERNEL(baleen::ReadClocks);
BALEEN_KERNEL(baleen::DecodePackets);
BALEEN_KERNEL(baleen::CountBadChecksums);
BALEEN_KERNEL(baleen::NumberSeparately);
BALEEN_KERNEL(baleen::RunSeparateClocks);
BALEEN_KERNEL(baleen::SurveySeparately);
