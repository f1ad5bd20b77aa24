#include "exec/kernel.cuh"
#include "modules/detect/dialogue_stages.hpp"

BALEEN_KERNEL(baleen::ParseDialogues);
BALEEN_KERNEL(baleen::RewindExpected);
BALEEN_KERNEL(baleen::VoidRewoundUnits);
BALEEN_KERNEL(baleen::ListMemos);
