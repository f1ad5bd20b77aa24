#include "exec/kernel.cuh"
#include "modules/detect/evaluate_stages.hpp"

BALEEN_KERNEL(baleen::EvaluateCandidates);
BALEEN_KERNEL(baleen::EvaluateDeferred);
