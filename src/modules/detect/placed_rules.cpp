#include "modules/detect/placed_rules.hpp"

#include "exec/executor.hpp"

namespace baleen {

PlacedRules::PlacedRules(const RuleSet& rules, Backend backend)
    : backend_{backend},
      infos_{rules.infos},
      bytes_{Executor{backend}.upload(span_of(rules.bytes))},
      layout_{rules.layout} {
  layout_.image = {bytes_.data()};
}

}  // namespace baleen
