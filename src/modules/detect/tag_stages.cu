#include "exec/kernel.cuh"
#include "modules/detect/tag_stages.hpp"

BALEEN_KERNEL(baleen::MarkTaggingFlows);
BALEEN_KERNEL(baleen::ListTaggedPackets);
BALEEN_KERNEL(baleen::PackTaggedPackets);
