#include <bit>

#include "match/resumable/dfa.hpp"

namespace baleen::resumable {
namespace {

struct NumberPair {
  u16 left, right;
};

// Packing spends its time here, so unlike Numbering this keeps keys in its slots and never grows.
class PairNumbering {
 public:
  explicit PairNumbering(u32 capacity) : slots_(std::bit_ceil(2 * capacity)), shift_{std::countl_zero(mask())} {}

  u32 size() const { return static_cast<u32>(pairs_.size()); }
  NumberPair pair(u32 number) const { return pairs_[number]; }

  u32 number_of(u16 left, u16 right) {
    const u32 key = u32{left} << 16 | right;
    for (u32 probe = key * 0x9e3779b1 >> shift_;; probe = (probe + 1) & mask()) {
      Slot& slot = slots_[probe];
      if (slot.key == key) return slot.number;
      if (slot.key != max_u32) continue;
      slot = {key, size()};
      pairs_.push_back({left, right});
      return slot.number;
    }
  }

 private:
  struct Slot {
    u32 key = max_u32;  // No state has the number 65535.
    u32 number = 0;
  };

  u32 mask() const { return static_cast<u32>(slots_.size() - 1); }

  std::vector<Slot> slots_;
  std::vector<NumberPair> pairs_;
  int shift_;
};

}  // namespace

std::optional<Dfa> product(const Dfa& left, const Dfa& right, u32 max_states) {
  Dfa dfa;
  PairNumbering classes{byte_count};
  for (u32 byte = 0; byte < byte_count; ++byte)
    dfa.class_of[byte] = static_cast<u8>(classes.number_of(left.class_of[byte], right.class_of[byte]));
  const u32 class_count = dfa.class_count = classes.size();

  PairNumbering states{max_states + class_count + 1};  // The limit is checked after each row.
  states.number_of(start_state, start_state);
  states.number_of(dead_state, dead_state);
  for (u32 state = 0; state < states.size(); ++state) {
    const NumberPair from = states.pair(state);
    const std::span<const u16> left_row = left.row(from.left), right_row = right.row(from.right);
    dfa.next.resize(dfa.next.size() + class_count);
    const std::span<u16> row = std::span{dfa.next}.last(class_count);
    for (u32 i = 0; i < class_count; ++i)
      row[i] = static_cast<u16>(states.number_of(left_row[classes.pair(i).left], right_row[classes.pair(i).right]));
    if (states.size() > max_states) return std::nullopt;
    dfa.add_reports(left.reports_of(from.left));
    dfa.add_reports(right.reports_of(from.right));
    dfa.close_state();
  }
  return dfa;
}

}  // namespace baleen::resumable
