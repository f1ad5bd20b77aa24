#include "match/resumable/packing.hpp"

#include <algorithm>
#include <functional>

// The states of literals, and of patterns with different anchored prefixes, add up. Those of patterns that remember
// something, as a.*b does, multiply. The first kind is joined in a balanced tree, which takes n log n time for
// thousands of literals, and what remains is fitted into bins.
namespace baleen::resumable {
namespace {

// A product that fails costs as much as one that fits, so both passes bound their tries.
constexpr size_t most_partners_tried = 8;
constexpr u32 most_misfits = 12;

bool absorb(Dfa& host, const Dfa& guest, u32 max_states) {
  std::optional<Dfa> both = product(host, guest, max_states);
  if (both) host = std::move(*both);
  return both.has_value();
}

bool absorb_if_additive(Dfa& host, const Dfa& guest, u32 max_states) {
  const u32 sum = host.size() + guest.size();
  return absorb(host, guest, greater(lesser(sum + sum / 4, max_states), lesser(sum, most_states)));
}

std::vector<Dfa> join_additive(std::span<Dfa> dfas, u32 max_states) {
  if (dfas.size() <= 1) return {std::make_move_iterator(dfas.begin()), std::make_move_iterator(dfas.end())};
  std::vector<Dfa> joined = join_additive(dfas.first(dfas.size() / 2), max_states);
  const size_t partners = lesser(joined.size(), most_partners_tried);
  for (Dfa& guest : join_additive(dfas.subspan(dfas.size() / 2), max_states)) {
    const auto takes_guest = [&](Dfa& host) { return absorb_if_additive(host, guest, max_states); };
    if (std::ranges::none_of(std::span{joined}.first(partners), takes_guest)) joined.push_back(std::move(guest));
  }
  return joined;
}

// Each bin opens with the largest DFA that is left.
void fill_bins(std::vector<Dfa>& dfas, u32 max_states, u32 max_count) {
  std::ranges::stable_sort(dfas, std::greater{}, &Dfa::size);
  for (size_t bin = 0; bin < lesser<size_t>(dfas.size(), max_count); ++bin) {
    if (dfas[bin].size() >= max_states) continue;
    u32 misfits = 0;
    for (size_t guest = bin + 1; guest < dfas.size() && misfits < most_misfits;) {
      if (absorb(dfas[bin], dfas[guest], max_states)) {
        dfas.erase(dfas.begin() + static_cast<std::ptrdiff_t>(guest));
      } else {
        ++guest;
        ++misfits;
      }
    }
  }
}

bool can_die(const Dfa& dfa) { return std::ranges::count(dfa.next, dead_state) > dfa.class_count; }

}  // namespace

std::vector<Dfa> pack(std::vector<Dfa> dfas, u32 max_states, u32 max_count) {
  // One pattern that never dies would keep a whole DFA of anchored ones alive.
  const auto mortal = std::ranges::stable_partition(dfas, std::not_fn(can_die));
  std::vector<Dfa> packed;
  for (const std::span<Dfa> kind : {std::span{dfas.begin(), mortal.begin()}, std::span<Dfa>{mortal}}) {
    std::vector<Dfa> bins = join_additive(kind, max_states);
    fill_bins(bins, max_states, max_count);
    std::ranges::move(bins, std::back_inserter(packed));
  }
  return packed;
}

}  // namespace baleen::resumable
