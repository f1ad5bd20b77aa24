#include "modules/detect/placed_rules.hpp"

#include "exec/executor.hpp"
#include "exec/host_threads.hpp"

namespace baleen {

PlacedRules::PlacedRules(const RuleSet& rules, Backend backend)
    : backend_{backend},
      infos_{rules.infos},
      bytes_{Executor{backend}.upload(span_of(rules.bytes))},
      layout_{rules.layout} {
  const Image image = layout_.image = {bytes_.data()};
  if (backend != Backend::cpu || !simd::has_vector_steps()) return;
  simd_sets_.resize(size_t{layout_.views.count} * View::variants);
  run_on_all_cores(simd_sets_.size(), [&](size_t set) {
    simd_sets_[set] = {image, image[layout_.views][set / View::variants].literals[set % View::variants]};
  });
}

}  // namespace baleen
