#include "exec/kernel.cuh"
#include "flow/flow_table_stages.hpp"

BALEEN_KERNEL(baleen::ClaimSlots);
BALEEN_KERNEL(baleen::CreateFlows);
BALEEN_KERNEL(baleen::LabelPackets);
BALEEN_KERNEL(baleen::MarkGroups);
BALEEN_KERNEL(baleen::ListGroups);
BALEEN_KERNEL(baleen::ListIdleFlows);
BALEEN_KERNEL(baleen::FindByDeadline);
BALEEN_KERNEL(baleen::IndexLiveFlows);
