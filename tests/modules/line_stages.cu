#include "exec/kernel.cuh"
#include "modules/line_stages.hpp"

BALEEN_KERNEL(baleen::test::FindLines);
BALEEN_KERNEL(baleen::test::CommitLines);
