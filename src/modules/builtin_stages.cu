#include "modules/builtin_modules.hpp"
#include "modules/classify/classifier.hpp"
#include "modules/filter/filter.hpp"
#include "modules/firewall/firewall.hpp"

BALEEN_KERNEL(baleen::chain::HookStage<baleen::NoModule>);
BALEEN_KERNEL(baleen::chain::HookStage<baleen::filter::Filter>);
BALEEN_KERNEL(baleen::chain::HookStage<baleen::firewall::Firewall>);
BALEEN_KERNEL(baleen::chain::HookStage<baleen::classify::Classifier>);
