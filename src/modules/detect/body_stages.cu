#include "exec/kernel.cuh"
#include "modules/detect/body_stages.hpp"

BALEEN_KERNEL(baleen::FindMessages);
BALEEN_KERNEL(baleen::DecodeBodies);
BALEEN_KERNEL(baleen::JoinBodies);
