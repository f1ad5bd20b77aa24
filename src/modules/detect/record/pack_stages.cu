#include "exec/kernel.cuh"
#include "modules/detect/record/pack_stages.hpp"

BALEEN_KERNEL(baleen::MeasureDetails);
BALEEN_KERNEL(baleen::PackDetails);
