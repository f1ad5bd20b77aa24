#include "decode/decode_stages.hpp"
#include "exec/kernel.cuh"

BALEEN_KERNEL(baleen::ReadClocks);
BALEEN_KERNEL(baleen::DecodePackets);
BALEEN_KERNEL(baleen::CountBadChecksums);
