#include "match/resumable/dfa.hpp"
#include "match/resumable/numbering.hpp"

// Moore's method: states stay in one block until their reports, or the blocks that they lead to, tell them apart.
namespace baleen::resumable {
namespace {

// A round reads the whole table, and a chain of states takes a round for each.
constexpr u64 most_entries_read = 32 * mib;

// Blocks are numbered by their first states. Setting the start apart thus keeps its number and the dead state's.
u32 first_block_of(const Dfa& dfa, u32 state) {
  if (state == start_state) return 0;
  return dfa.reports_of(state).empty() ? 1 : 2 + dfa.reports_of(state).front().needs_end;
}

Dfa with_blocks_as_states(const Dfa& dfa, const std::vector<u32>& block_of) {
  Dfa merged{.class_of = dfa.class_of, .class_count = dfa.class_count};
  for (u32 state = 0; state < dfa.size(); ++state) {
    if (block_of[state] != merged.size()) continue;
    for (const u16 target : dfa.row(state)) merged.next.push_back(static_cast<u16>(block_of[target]));
    merged.add_reports(dfa.reports_of(state));
    merged.close_state();
  }
  return merged;
}

}  // namespace

Dfa minimized(Dfa dfa) {
  std::vector<u32> block_of(dfa.size()), refined(dfa.size()), signature(dfa.class_count + 1);
  for (u32 state = 0; state < dfa.size(); ++state) block_of[state] = first_block_of(dfa, state);
  u32 block_count = 0;
  for (u64 read = 0; read < most_entries_read; read += dfa.next.size()) {
    Numbering blocks{dfa.class_count + 1};
    for (u32 state = 0; state < dfa.size(); ++state) {
      std::ranges::transform(dfa.row(state), signature.begin(), [&](u16 target) { return block_of[target]; });
      signature.back() = block_of[state];
      refined[state] = blocks.number_of(signature);
    }
    block_of.swap(refined);
    if (blocks.size() == dfa.size()) break;
    if (std::exchange(block_count, blocks.size()) == blocks.size()) return with_blocks_as_states(dfa, block_of);
  }
  return dfa;
}

}  // namespace baleen::resumable
