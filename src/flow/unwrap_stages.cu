#include "exec/kernel.cuh"
#include "flow/unwrap_stages.hpp"

BALEEN_KERNEL(baleen::CountUnwrapped);
BALEEN_KERNEL(baleen::ListUnwrapped);
