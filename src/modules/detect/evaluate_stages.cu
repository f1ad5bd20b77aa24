#include "exec/kernel.cuh"
#include "modules/detect/evaluate_stages.hpp"

BALEEN_KERNEL(baleen::EvaluateShort);
BALEEN_KERNEL(baleen::EvaluateLong);
BALEEN_KERNEL(baleen::EvaluateDeep);
