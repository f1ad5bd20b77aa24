#include "exec/kernel.cuh"
#include "flow/eviction_stages.hpp"

BALEEN_KERNEL(baleen::CountByStaleness);
BALEEN_KERNEL(baleen::HastenDeadlines);
