#include "exec/kernel.cuh"
#include "modules/detect/commit_stages.hpp"
#include "modules/detect/drop_stages.hpp"
#include "modules/detect/rule_change_stage.hpp"

BALEEN_KERNEL(baleen::LabelMatches);
BALEEN_KERNEL(baleen::CommitMatches);
BALEEN_KERNEL(baleen::ListDropCandidates);
BALEEN_KERNEL(baleen::PackDropCandidates);
BALEEN_KERNEL(baleen::CarryRuleState);
