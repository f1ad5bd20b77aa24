#include "exec/kernel.cuh"
#include "flow/track_stages.hpp"

BALEEN_KERNEL(baleen::SummariseRuns);
BALEEN_KERNEL(baleen::TrackFlows);
BALEEN_KERNEL(baleen::TrackRuns);
BALEEN_KERNEL(baleen::CommitFlows);
BALEEN_KERNEL(baleen::ExpireStreamless);
