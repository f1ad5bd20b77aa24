#include "exec/kernel.cuh"
#include "modules/chain/departure_stages.hpp"
#include "modules/chain/grouping_stages.hpp"
#include "modules/chain/routing_stages.hpp"
#include "modules/chain/table_stages.hpp"

BALEEN_KERNEL(baleen::chain::BeginPassages);
BALEEN_KERNEL(baleen::chain::CountSurvivors);
BALEEN_KERNEL(baleen::chain::ListSurvivors);
BALEEN_KERNEL(baleen::chain::CountSteps);
BALEEN_KERNEL(baleen::chain::LinkSteps);
BALEEN_KERNEL(baleen::chain::WithholdSteps);
BALEEN_KERNEL(baleen::chain::CommitFlowMemory);
BALEEN_KERNEL(baleen::chain::LabelFrames);
BALEEN_KERNEL(baleen::chain::LabelFlows);
BALEEN_KERNEL(baleen::chain::CountBins);
BALEEN_KERNEL(baleen::chain::FillBins);
BALEEN_KERNEL(baleen::chain::FindChoiceEnds);
BALEEN_KERNEL(baleen::chain::MeasureDepartures);
BALEEN_KERNEL(baleen::chain::PackDepartures);
BALEEN_KERNEL(baleen::chain::ClaimTableSlots);
BALEEN_KERNEL(baleen::chain::FillTableSlots);
BALEEN_KERNEL(baleen::chain::SetTableValues);
BALEEN_KERNEL(baleen::chain::AddTableValues);
BALEEN_KERNEL(baleen::chain::ServeHost);
