#include "exec/kernel.cuh"
#include "flow/stream_store_stages.hpp"

BALEEN_KERNEL(baleen::GatherStreams);
BALEEN_KERNEL(baleen::MeasureCarries);
BALEEN_KERNEL(baleen::WriteCarries);
BALEEN_KERNEL(baleen::CompactCarries);
BALEEN_KERNEL(baleen::FinishCopies);
BALEEN_KERNEL(baleen::DropOrphanedMemos);
