#include "engine/deal_stages.hpp"
#include "exec/kernel.cuh"

BALEEN_KERNEL(baleen::ListByLane);
BALEEN_KERNEL(baleen::FindLaneEnds);
BALEEN_KERNEL(baleen::MergePackets);
