#include "capture/index_stages.hpp"
#include "capture/short_file_stages.hpp"
#include "exec/kernel.cuh"

BALEEN_KERNEL(baleen::GuessTiles);
BALEEN_KERNEL(baleen::FindSeams);
BALEEN_KERNEL(baleen::MendLoneSeams);
BALEEN_KERNEL(baleen::MendSeams);
BALEEN_KERNEL(baleen::ListRecords);
BALEEN_KERNEL(baleen::WalkShortFiles);
