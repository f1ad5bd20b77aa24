#include "exec/kernel.cuh"
#include "modules/detect/commit_stages.hpp"

BALEEN_KERNEL(baleen::LabelMatches);
BALEEN_KERNEL(baleen::CommitMatches);
