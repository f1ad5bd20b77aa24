#include "exec/kernel.cuh"
#include "modules/detect/set_value_stage.hpp"

BALEEN_KERNEL(baleen::CollectSetValues);
