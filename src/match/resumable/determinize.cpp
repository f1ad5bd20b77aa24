#include <bit>

#include "match/resumable/dfa.hpp"
#include "match/resumable/numbering.hpp"

// The subset construction: a state is a set of active positions.
namespace baleen::resumable {
namespace {

bool intersect(std::span<const u32> a, const Positions& b) {
  for (size_t i = 0; i < a.size(); ++i)
    if ((a[i] & b[i]) != 0) return true;
  return false;
}

void find_followers(const Nfa& nfa, std::span<const u32> active, Positions& followers) {
  followers = nfa.restarts;
  for (u32 i = 0; i < active.size(); ++i) {
    for (u32 word = active[i]; word != 0; word &= word - 1) {
      const Positions& follow = nfa.follows[32 * i + std::countr_zero(word)];
      for (size_t j = 0; j < follow.size(); ++j) followers[j] |= follow[j];
    }
  }
}

// Bytes that the same positions take form a class. Gives those positions for each class.
Numbering find_classes(const Nfa& nfa, Dfa& dfa) {
  const u32 width = nfa.width();
  const Positions takers = nfa.takers();
  Numbering classes{width};
  for (u32 byte = 0; byte < byte_count; ++byte)
    dfa.class_of[byte] = static_cast<u8>(classes.number_of(std::span{takers}.subspan(byte * width, width)));
  dfa.class_count = classes.size();
  return classes;
}

}  // namespace

std::optional<Dfa> determinize(const Nfa& nfa, u32 max_states) {
  Dfa dfa;
  const Numbering classes = find_classes(nfa, dfa);
  const u32 width = nfa.width();
  Numbering states{width};
  Positions target(width), followers;
  target[0] = 1;
  states.number_of(target);
  // With restarts, the empty set is not dead. A set that cannot occur then holds the dead state's number.
  target[0] = intersect(nfa.restarts, nfa.restarts) ? max_u32 : 0;
  states.number_of(target);

  for (u32 state = 0; state < states.size(); ++state) {
    if (state == dead_state) {
      dfa.next.insert(dfa.next.end(), dfa.class_count, dead_state);
      dfa.close_state();
      continue;
    }
    const bool matches = intersect(states.key(state), nfa.matching);
    if (matches || intersect(states.key(state), nfa.matching_at_end)) dfa.reports.push_back({nfa.pattern, !matches});
    find_followers(nfa, states.key(state), followers);
    for (u32 byte_class = 0; byte_class < dfa.class_count; ++byte_class) {
      const std::span<const u32> takers = classes.key(byte_class);
      u32 changed = byte_class == 0;  // Neighbours often lead to the same set, which saves hashing it.
      for (u32 i = 0; i < width; ++i) {
        const u32 word = followers[i] & takers[i];
        changed |= word ^ std::exchange(target[i], word);
      }
      dfa.next.push_back(changed != 0 ? static_cast<u16>(states.number_of(target)) : dfa.next.back());
    }
    if (states.size() > max_states) return std::nullopt;
    dfa.close_state();
  }
  return dfa;
}

}  // namespace baleen::resumable
