#include "exec/kernel.cuh"
#include "modules/detect/extract_stage.hpp"

BALEEN_KERNEL(baleen::ExtractMessages);
BALEEN_KERNEL(baleen::ExtractPackets);
