#pragma once

#include "modules/detect/unit.hpp"
#include "rules/clause_runner.hpp"

namespace baleen {

// Packed so that sorting puts a flow's matches in the order in which they apply.
struct Match {
  u32 unit;
  u32 rule;
  bool on_stream;

  BALEEN_HD u64 packed() const { return u64{unit} << 32 | rule << 1 | (on_stream ? 1 : 0); }
  BALEEN_HD static Match unpack(u64 word) {
    return {static_cast<u32>(word >> 32), static_cast<u32>(word) >> 1, word % 2 != 0};
  }
};

// One rule's buffer tests on one unit. It has no side effects.
class Evaluation {
 public:
  BALEEN_HD Evaluation(const RuleImage& rules, const Rule& rule, const Unit& unit, bool is_tcp, Span<RegexFrame> frames,
                       Team team)
      : rules_{rules}, rule_{rule}, unit_{unit}, is_tcp_{is_tcp}, frames_{frames}, team_{team} {}

  BALEEN_HD bool matched_stream() const { return matched_stream_; }
  BALEEN_HD const u64* variables() const { return variables_; }
  // Why there was no match, if not for the bytes themselves.
  BALEEN_HD ClauseResult fault() const { return fault_; }

  BALEEN_HD bool matches() {
    for (const Clause& clause : rules_.image[rule_.clauses]) {
      if (!(clause.view == View::payload ? matches_payload(clause) : matches_any(clause, clause.view))) return false;
    }
    return true;
  }

  BALEEN_HD bool passes(const Clause& clause, const Text& text) {
    return run(clause, text.bytes(), static_cast<u32>(-text.origin));
  }

  template <class Take>
  BALEEN_HD static void for_each_lookup(Image image, const Rule& rule, const Take& take) {
    for (const Clause& clause : image[rule.clauses]) {
      for (const Instruction test : image[clause.instructions]) {
        if (test.code == BufferInstructions::code_of<SetLookup>())
          take(clause, image[Ref<SetLookup>{test.operand_offset, 1}][0]);
      }
    }
  }

  // For a rule that matches, calls take(entry) for each of its RuleInfo::contexts in turn, with KeySet::none if the
  // buffer was absent.
  template <class Take>
  BALEEN_HD static void for_each_context(Image image, const Rule& rule, const Unit& unit, const Take& take) {
    for_each_lookup(image, rule, [&](const Clause& clause, const SetLookup& lookup) {
      if (!lookup.has_context) return;
      u32 entry = KeySet::none;
      for (const Text* text = unit.texts; text != nullptr && entry == KeySet::none; text = text->next) {
        if (text->view == clause.view) entry = lookup.find(image, text->bytes());
      }
      take(entry);
    });
  }

 private:
  BALEEN_HD bool matches_any(const Clause& clause, u32 view) {
    bool present = false;
    for (const Text* text = unit_.texts; text != nullptr; text = text->next) {
      if (text->view != view) continue;
      if (clause.absence == Absence::is_required) return false;
      if (passes(clause, *text)) return true;
      present = true;
    }
    return clause.absence != Absence::fails && !present && (!clause.on_body || shows_whole_body());
  }

  // Else a part of it may have come with an earlier unit, or may yet come.
  BALEEN_HD bool shows_whole_body() const {
    const Message& message = unit_.message;
    return (message.milestones & milestone::complete) != 0 && message.body.base == 0 && message.body.window_from == 0 &&
           (message.body.size == 0 || (message.milestones & milestone::body) != 0);
  }

  BALEEN_HD bool matches_payload(const Clause& clause) {
    matched_stream_ = is_tcp_ && rule_.on_stream && matches_chunk(clause);
    if (matched_stream_ || rule_.only_stream) return matched_stream_;
    return (rule_.on_payload || !unit_.step->in_stream) && matches_any(clause, View::payload);
  }

  // A match that the look-back holds by itself was found with an earlier chunk.
  BALEEN_HD bool matches_chunk(const Clause& clause) {
    if (unit_.stream.empty()) return false;
    const u32 base = rule_.on_stream_frame ? unit_.message.body.base : 0;
    const u32 fresh_base = rule_.on_stream_frame ? base + unit_.look_back : 0;
    if (fresh_base != 0 && !rule_.looks_back) return false;
    if (run(clause, unit_.stream.from(unit_.look_back), fresh_base)) return true;
    return rule_.looks_back && unit_.look_back > 0 && run(clause, unit_.stream, base) &&
           !run(clause, unit_.stream.first(unit_.look_back), base);
  }

  BALEEN_HD bool run(const Clause& clause, Bytes bytes, u32 base) {
    BufferMatch buffer{rules_.image, bytes, base, 0, 0, variables_, frames_, team_};
    buffer.call_is_big_endian = (unit_.message.marks & mark::big_endian) != 0;
    const ClauseResult result = run_clause(rules_.image[clause.instructions], buffer, rules_.recursion_limit);
    if (result > ClauseResult::yes && fault_ != ClauseResult::out_of_frames) fault_ = result;
    return result == ClauseResult::yes;
  }

  const RuleImage& rules_;
  const Rule& rule_;
  const Unit& unit_;
  bool is_tcp_;
  Span<RegexFrame> frames_;
  Team team_;
  u64 variables_[most_variables] = {};
  bool matched_stream_ = false;
  ClauseResult fault_ = ClauseResult::no;
};

}  // namespace baleen
