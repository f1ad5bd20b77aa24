#pragma once

#include <string_view>
#include <vector>

#include "modules/detect/evaluation.hpp"

namespace baleen {

// For each match, the buffers that the host has to look up in sets that change, and its captures, which are numbered
// after the lookups. Each is its number in the rule, its size, and its bytes up to a whole word. A buffer's several
// values come last first.
struct SetValues {
  static constexpr u32 file_start = max_u32;  // the number of a value for libmagic

  Span<const u64> matches;  // sorted
  Span<Bytes> values;       // empty unless a rule defers its lookups

  BALEEN_HD static u32 words_for(u32 size) { return 2 + round_up(size, 4U) / 4; }

  // Those of one match that have a number, in their buffer's order.
  static std::vector<std::string_view> numbered(Span<const u32> words, u32 number) {
    std::vector<std::string_view> found;
    for (u32 at = 0; at < words.size(); at += words_for(words[at + 1])) {
      if (words[at] == number) found.emplace_back(reinterpret_cast<const char*>(words.data() + at + 2), words[at + 1]);
    }
    return {found.rbegin(), found.rend()};
  }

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
    Evaluation evaluation{rules, rule, unit, unit.step->is_tcp(), stack, {}};
    evaluation.matches();  // for its variables
    u32 room = 0;
    const u32 lookups = for_each_value(rule, unit, [&](u32 /*lookup*/, const Clause& /*clause*/, const Text& text) {
      room += SetValues::words_for(text.size);
    });
    for (const Capture& capture : rules.image[rule.captures])
      room += SetValues::words_for(capture.find(rules.image, evaluation.variables(), stack).size());
    u32* words = heap.allocate<u32>(room);
    if (words == nullptr) return {};
    u32 used = 0;
    const auto add = [&](u32 number, Bytes value) {
      words[used + SetValues::words_for(value.size()) - 1] = 0;
      words[used] = number;
      words[used + 1] = value.size();
      Team{}.copy(reinterpret_cast<u8*>(words + used + 2), value);
      used += SetValues::words_for(value.size());
    };
    for (u32 i = 0; i < rule.captures.count; ++i) {
      const Bytes value = rules.image[rule.captures][i].find(rules.image, evaluation.variables(), stack);
      if (!value.empty()) add(lookups + i, value);
    }
    for_each_value(rule, unit, [&](u32 lookup, const Clause& clause, const Text& text) {
      if (evaluation.passes(clause, text)) add(lookup, text.bytes());
    });
    return {reinterpret_cast<const u8*>(words), 4 * used};
  }

  // Gives the number of deferred lookups.
  template <class Take>
  BALEEN_HD u32 for_each_value(const Rule& rule, const Unit& unit, const Take& take) const {
    u32 number = 0;
    Evaluation::for_each_lookup(rules.image, rule, [&](const Clause& clause, const SetLookup& lookup) {
      if (!lookup.deferred) return;
      for (const Text* text = unit.texts; text != nullptr; text = text->next) {
        if (text->view == clause.view) take(number, clause, *text);
      }
      ++number;
    });
    for (const Clause& clause : rules.image[rule.clauses]) {
      for (const Text* text = unit.texts; text != nullptr && !clause.magic_tests.empty(); text = text->next) {
        if (text->view == clause.view) take(SetValues::file_start, clause, *text);
      }
    }
    return number;
  }
};

}  // namespace baleen
