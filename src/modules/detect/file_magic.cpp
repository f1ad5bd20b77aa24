#include "modules/detect/file_magic.hpp"

#include <algorithm>

#include "modules/detect/set_value_stage.hpp"

namespace baleen {

bool FileMagic::tests_hold(u32 rule, Span<const u32> values) {
  const std::string& path = rules_->infos[rule].magic_file;
  if (path.empty()) return true;
  if (!database_) database_.emplace(path);
  std::vector<std::string> descriptions;
  for (const std::string_view start : SetValues::numbered(values, SetValues::file_start))
    descriptions.push_back(database_->describe(start));
  const Image image{rules_->bytes.data()};
  return std::ranges::all_of(image[image[rules_->layout.rules][rule].clauses], [&](const Clause& clause) {
    return clause.magic_tests.empty() ||
           std::ranges::any_of(descriptions, [&](const std::string& text) { return passes(clause.magic_tests, text); });
  });
}

bool FileMagic::passes(Ref<Instruction> tests, std::string_view description) {
  frames_.resize(most_regex_frames);
  const Image image{rules_->bytes.data()};
  u64 variables[most_variables] = {};
  const BufferMatch buffer{image, bytes_of(description), 0, 0, 0, variables, span_of(frames_), {}};
  return run_clause(image[tests], buffer, rules_->layout.recursion_limit) == ClauseResult::yes;
}

}  // namespace baleen
