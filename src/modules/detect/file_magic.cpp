#include "modules/detect/file_magic.hpp"

#include <algorithm>
#include <atomic>

#include "exec/host_threads.hpp"
#include "modules/detect/record/details.hpp"
#include "modules/detect/set_value_stage.hpp"

namespace baleen {

FileMagic::FileMagic(const RuleSet& rules) : rules_{&rules} {
  for (const RuleInfo& rule : rules.infos) {
    if (!rule.magic_file.empty()) path_ = rule.magic_file;
  }
}

std::span<LogEntry> FileMagic::sift(std::span<LogEntry> events) {
  constexpr size_t tests_to_repay_a_thread = 16;
  if (path_.empty()) return events;
  std::vector<LogEntry*> tested;
  for (LogEntry& entry : events) {
    const Event& event = *entry.event;
    if (event.kind == Event::Kind::match && event.rule < rules_->infos.size() &&
        !rules_->infos[event.rule].magic_file.empty())
      tested.push_back(&entry);
  }
  if (tested.empty()) return events;
  const size_t threads = lesser<size_t>(tested.size() / tests_to_repay_a_thread + 1, usable_cores());
  while (testers_.size() < threads)
    testers_.push_back({MagicDatabase{path_}, std::vector<RegexFrame>(most_regex_frames)});
  std::atomic<size_t> next{0};
  run_on_all_cores(threads, [&](size_t thread) {
    for (size_t i = next++; i < tested.size(); i = next++) {
      if (!tests_hold(*tested[i], testers_[thread])) tested[i]->event = nullptr;
    }
  });
  return {events.begin(), std::ranges::remove(events, nullptr, &LogEntry::event).begin()};
}

bool FileMagic::tests_hold(const LogEntry& match, Tester& tester) const {
  const Span<const u32> values = Details::unpack(match.packed_details).items<u32>(Part::set_values);
  std::vector<std::string> descriptions;
  for (const std::string_view start : SetValues::numbered(values, SetValues::file_start))
    descriptions.push_back(tester.database.describe(start));
  const Image image{rules_->bytes.data()};
  return std::ranges::all_of(image[image[rules_->layout.rules][match.event->rule].clauses], [&](const Clause& clause) {
    return clause.magic_tests.empty() || std::ranges::any_of(descriptions, [&](const std::string& text) {
             return passes(clause.magic_tests, text, tester);
           });
  });
}

bool FileMagic::passes(Ref<Instruction> tests, std::string_view description, Tester& tester) const {
  const Image image{rules_->bytes.data()};
  u64 variables[most_variables] = {};
  const BufferMatch buffer{image, bytes_of(description), 0, 0, 0, variables, span_of(tester.frames), {}};
  return run_clause(image[tests], buffer, rules_->layout.recursion_limit) == ClauseResult::yes;
}

}  // namespace baleen
