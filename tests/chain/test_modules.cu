#include "chain/test_modules.hpp"

BALEEN_KERNEL(baleen::chain::HookStage<baleen::test::FrameProbe>);
BALEEN_KERNEL(baleen::chain::HookStage<baleen::test::FlowProbe>);
BALEEN_KERNEL(baleen::chain::HookStage<baleen::test::Settler>);
BALEEN_KERNEL(baleen::chain::HookStage<baleen::test::Puppet>);
BALEEN_KERNEL(baleen::chain::HookStage<baleen::test::Relay>);
