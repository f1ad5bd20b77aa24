#include "exec/kernel.cuh"
#include "modules/detect/parse_stages.hpp"

BALEEN_KERNEL(baleen::FindRunCuts);
BALEEN_KERNEL(baleen::ParseFlows);
BALEEN_KERNEL(baleen::ParseRuns);
BALEEN_KERNEL(baleen::CommitParsing);
