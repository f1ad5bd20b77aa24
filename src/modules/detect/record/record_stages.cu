#include "exec/kernel.cuh"
#include "modules/detect/record/record_stages.hpp"

BALEEN_KERNEL(baleen::MarkMatchedUnits);
BALEEN_KERNEL(baleen::ListVisits);
BALEEN_KERNEL(baleen::FindRunTraits);
BALEEN_KERNEL(baleen::RecordFlows);
BALEEN_KERNEL(baleen::CommitRecording);
