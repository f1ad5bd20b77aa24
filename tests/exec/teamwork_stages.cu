#include "exec/kernel.cuh"
#include "exec/teamwork_stages.hpp"

BALEEN_KERNEL(baleen::test::CopyEveryWay);
BALEEN_KERNEL(baleen::test::CopyLongRuns);
BALEEN_KERNEL(baleen::test::SearchWithHelpers);
