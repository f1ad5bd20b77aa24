#include "framework/modules.hpp"

BALEEN_KERNEL(baleen::chain::HookStage<baleen::bench::Splitter>);
BALEEN_KERNEL(baleen::chain::HookStage<baleen::bench::Digester>);
BALEEN_KERNEL(baleen::chain::HookStage<baleen::bench::StreamDrain>);
