#include "exec/kernel.cuh"
#include "flow/defrag_stages.hpp"

BALEEN_KERNEL(baleen::FindFragments);
BALEEN_KERNEL(baleen::PickPackets);
BALEEN_KERNEL(baleen::AssembleDatagrams);
BALEEN_KERNEL(baleen::MarkOverlaps);
BALEEN_KERNEL(baleen::DecodeDatagrams);
BALEEN_KERNEL(baleen::CommitDatagrams);
BALEEN_KERNEL(baleen::ExpireDatagrams);
