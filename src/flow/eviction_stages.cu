#include "exec/kernel.cuh"
#include "flow/eviction_stages.hpp"

BALEEN_KERNEL(baleen::WeighByGrade);
BALEEN_KERNEL(baleen::WeighByStaleness);
BALEEN_KERNEL(baleen::HastenDeadlines);
