#pragma once

#include "modules/detect/evaluation.hpp"
#include "modules/detect/rule_cost.hpp"

// Most candidates take a thread each. Those with long buffers are put off for a team, and those whose regular
// expression needs a deep stack are put off again, since a GPU reserves the stack of every thread that it can hold.
namespace baleen {

struct Evaluator {
  static constexpr u32 few_frames = 64;

  RuleImage rules;
  Units units;
  u32 unit_bits;
  List<u64> matches;
  Span<RuleCost> costs;  // empty unless profiling
  Tally tally;

  BALEEN_HD u32 rule_of(u64 candidate) const { return static_cast<u32>(candidate >> unit_bits); }
  BALEEN_HD u32 unit_of(u64 candidate) const { return static_cast<u32>(candidate & ((u64{1} << unit_bits) - 1)); }

  BALEEN_HD bool is_long(u64 candidate, u32 longest_buffer) const {
    const Ref<Clause> clauses = rules.image[rules.rules][rule_of(candidate)].clauses;
    for (const Text* text = units[unit_of(candidate)].texts; text != nullptr; text = text->next) {
      if (text->size <= longest_buffer) continue;
      for (const Clause& clause : rules.image[clauses]) {
        if (clause.view == (text->view == View::stream ? View::payload : text->view)) return true;
      }
    }
    return false;
  }

  // False, with nothing done, if the frames are few and run out.
  BALEEN_HD BALEEN_OUTLINE bool evaluate(u64 candidate, Span<RegexFrame> frames, Team team) const {
    const u32 rule = rule_of(candidate);
    const Unit& unit = units[unit_of(candidate)];
    const u64 start = costs.empty() ? 0 : now_ns();
    Evaluation evaluation{rules, rules.image[rules.rules][rule], unit, unit.step->is_tcp(), frames, team};
    const bool matched = evaluation.matches();
    const ClauseResult fault = evaluation.fault();
    if (!costs.empty() && team.leads()) costs[rule].add(now_ns() - start);
    if (fault == ClauseResult::out_of_frames && frames.size() == few_frames) return false;
    if (matched && team.leads()) matches.push(Match{unit_of(candidate), rule, evaluation.matched_stream()}.packed());
    if (!matched && team.leads() && fault != ClauseResult::no) {
      tally.add(fault == ClauseResult::recursion_limit ? Counter::recursion_limit : Counter::regex_limit);
    }
    return true;
  }
};

struct EvaluateShort {
  static constexpr const char* name = "evaluate";
  static constexpr bool diverges = true;
  Evaluator evaluator;
  Span<const u64> candidates;  // sorted
  u32 longest_buffer;
  List<u64> too_long;
  List<u64> too_deep;

  BALEEN_HD void operator()(u32 i) const {
    const u64 candidate = candidates[i];
    if (i > 0 && candidate == candidates[i - 1]) return;
    if (evaluator.is_long(candidate, longest_buffer)) return too_long.push(candidate);
    RegexFrame frames[Evaluator::few_frames];
    if (!evaluator.evaluate(candidate, {frames, Evaluator::few_frames}, {})) too_deep.push(candidate);
  }
};

struct EvaluateLong {
  static constexpr const char* name = "evaluate: long";
  Evaluator evaluator;
  Span<const u64> candidates;
  List<u64> too_deep;
  u32 longest_short = 0;  // if set, it has all candidates, and picks those that EvaluateShort puts off

  BALEEN_HD void operator()(u32 i, Team team) const {
    if (longest_short != 0 &&
        ((i > 0 && candidates[i] == candidates[i - 1]) || !evaluator.is_long(candidates[i], longest_short)))
      return;
    RegexFrame frames[Evaluator::few_frames];
    if (!evaluator.evaluate(candidates[i], {frames, Evaluator::few_frames}, team) && team.leads())
      too_deep.push(candidates[i]);
  }
};

// Each item is a worker with a stack of its own.
struct EvaluateDeep {
  static constexpr const char* name = "evaluate: deep";
  static constexpr bool diverges = true;
  static constexpr u32 frame_count = most_regex_frames;
  Evaluator evaluator;
  Span<const u64> candidates;
  Span<RegexFrame> frames;

  BALEEN_HD void operator()(u32 worker) const {
    for (u32 i = worker; i < candidates.size(); i += frames.size() / frame_count) {
      evaluator.evaluate(candidates[i], frames.slice(worker * frame_count, frame_count), {});
    }
  }
};

}  // namespace baleen
