#pragma once

#include "modules/detect/commit_stages.hpp"
#include "modules/detect/rule_change.hpp"

namespace baleen {

// Copies what each flow has into a state that is all zeros, and laid out for other rules.
struct CarryRuleState {
  static constexpr const char* name = "reload";

  struct Layout {
    u32* variables;
    TransactionHalves* halves;
    u32 flowbit_words;
    u32 variable_words;
    u32 pairs;

    static Layout of(const RuleState& state, const RuleImage& rules) {
      return {reinterpret_cast<u32*>(state.variables.data()), reinterpret_cast<TransactionHalves*>(state.halves.data()),
              rules.flowbit_words, rules.variable_words(), rules.rule_of_pair.count};
    }
  };

  Span<const FlowMarks> marks;
  RuleChange::Numbers numbers;
  Layout from;
  Layout to;

  BALEEN_HD void operator()(FlowId flow) const {
    if (marks[flow].first_packet == 0) return;
    const u32* old_words = from.variables + u64{flow} * from.variable_words;
    u32* new_words = to.variables + u64{flow} * to.variable_words;
    for (u32 word = 0; word < from.flowbit_words; ++word) {
      for (u32 bits = old_words[word]; bits != 0; bits &= bits - 1) {
        const u32 bit = numbers.bits[32 * word + lowest_bit(bits)];
        if (bit != RuleChange::gone) new_words[bit / 32] |= 1U << bit % 32;
      }
    }
    for (u32 word = 0; word < numbers.counters.size() * Flowint::word_count; ++word) {
      const u32 counter = numbers.counters[word / Flowint::word_count];
      if (counter == RuleChange::gone) continue;
      new_words[to.flowbit_words + counter * Flowint::word_count + word % Flowint::word_count] =
          old_words[from.flowbit_words + word];
    }
    for (u32 pair = 0; pair < from.pairs; ++pair) {
      if (numbers.pairs[pair] != RuleChange::gone)
        to.halves[u64{flow} * to.pairs + numbers.pairs[pair]] = from.halves[u64{flow} * from.pairs + pair];
    }
  }
};

}  // namespace baleen
