#include "engine/deal_stages.hpp"
#include "engine/live/arrival_stages.hpp"
#include "exec/kernel.cuh"

BALEEN_KERNEL(baleen::ListByLane);
BALEEN_KERNEL(baleen::FindLaneEnds);
BALEEN_KERNEL(baleen::MergePackets);
BALEEN_KERNEL(baleen::ListArrivals);
BALEEN_KERNEL(baleen::FetchFrames);
BALEEN_KERNEL(baleen::OrderRecords);
