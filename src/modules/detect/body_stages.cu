#include "exec/kernel.cuh"
#include "modules/detect/body_stages.hpp"

BALEEN_KERNEL(baleen::FindBodies);
BALEEN_KERNEL(baleen::DecodeBodies);
