#pragma once

#include "modules/detect/evaluation.hpp"

namespace baleen {

// For each match, the buffers that the host has to look up in sets that change. Each is the number of its lookup in the
// rule, its size, and its bytes up to a whole word. A buffer's several values come last first.
struct SetValues {
  Span<const u64> matches;  // sorted
  Span<Bytes> values;       // empty unless a rule defers its lookups

  BALEEN_HD static u32 words_for(u32 size) { return 2 + round_up(size, 4U) / 4; }

  BALEEN_HD Bytes of(u32 unit, u32 rule) const {
    const u64 wanted = Match{unit, rule, false}.packed();
    return values[partition_point(matches, [&](u64 match) { return match < wanted; })];
  }
};

// Each item is a worker with a stack of its own.
struct CollectSetValues {
  static constexpr const char* name = "sets: collect";
  static constexpr bool diverges = true;
  RuleImage rules;
  Units units;
  SetValues out;
  Span<RegexFrame> frames;
  Heap heap;

  BALEEN_HD void operator()(u32 worker) const {
    for (u32 i = worker; i < out.matches.size(); i += frames.size() / most_regex_frames) {
      const Match match = Match::unpack(out.matches[i]);
      const Rule& rule = rules.image[rules.rules][match.rule];
      out.values[i] = rule.defers_lookups ? collect(rule, units[match.unit],
                                                    frames.slice(worker * most_regex_frames, most_regex_frames))
                                          : Bytes{};
    }
  }

  BALEEN_HD Bytes collect(const Rule& rule, const Unit& unit, Span<RegexFrame> stack) const {
    u32 room = 0;
    for_each_value(rule, unit, [&](u32 /*lookup*/, const Clause& /*clause*/, const Text& text) {
      room += SetValues::words_for(text.size);
    });
    u32* words = heap.allocate<u32>(room);
    if (words == nullptr) return {};
    Evaluation evaluation{rules, rule, unit, unit.step->is_tcp(), stack, {}};
    evaluation.matches();  // for the variables that one buffer hands to another
    u32 used = 0;
    for_each_value(rule, unit, [&](u32 lookup, const Clause& clause, const Text& text) {
      if (!evaluation.passes(clause, text)) return;
      words[used + SetValues::words_for(text.size) - 1] = 0;
      words[used] = lookup;
      words[used + 1] = text.size;
      Team{}.copy(reinterpret_cast<u8*>(words + used + 2), text.bytes());
      used += SetValues::words_for(text.size);
    });
    return {reinterpret_cast<const u8*>(words), 4 * used};
  }

  template <class Take>
  BALEEN_HD void for_each_value(const Rule& rule, const Unit& unit, const Take& take) const {
    u32 number = 0;
    Evaluation::for_each_lookup(rules.image, rule, [&](const Clause& clause, const SetLookup& lookup) {
      if (!lookup.deferred) return;
      for (const Text* text = unit.texts; text != nullptr; text = text->next) {
        if (text->view == clause.view) take(number, clause, *text);
      }
      ++number;
    });
  }
};

}  // namespace baleen
