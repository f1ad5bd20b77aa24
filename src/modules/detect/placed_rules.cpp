#include "modules/detect/placed_rules.hpp"

#include "exec/executor.hpp"
#include "exec/host_threads.hpp"

namespace baleen {

PlacedRules::PlacedRules(const RuleSet& rules, Backend backend, const std::vector<u32>& cards)
    : backend_{backend}, source_{rules}, layout_{rules.layout} {
  for (const u32 card : cards) {
    select_card(backend, card);
    bytes_[selected_card(backend)] = Executor{backend}.upload(span_of(rules.bytes));
  }
  if (backend != Backend::cpu || !simd::has_vector_steps()) return;
  const Image on_host = image().image;
  simd_sets_.resize(size_t{layout_.views.count} * View::variants);
  run_on_all_cores(simd_sets_.size(), [&](size_t set) {
    simd_sets_[set] = {on_host, on_host[layout_.views][set / View::variants].literals[set % View::variants]};
  });
}

RuleImage PlacedRules::image() const {
  RuleImage placed = layout_;
  placed.image = {bytes_.at(selected_card(backend_)).data()};
  return placed;
}

}  // namespace baleen
