#include "fast_patterns.hpp"

#include <set>

#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "rules/rule_set.hpp"

namespace baleen::bench {

std::vector<std::string> fast_patterns(const std::string& rule_file, Searched searched, bool keeps_case) {
  const RuleSettings settings = parse_command_line({"-T", "-S", rule_file}).settings.rules;
  const RuleSet rules = compile_rules(read_rule_files(settings), settings);
  const Image image{rules.bytes.data()};
  std::set<std::string> literals;
  for (const View& view :
       image[rules.layout.views].first(searched == Searched::raw_bytes ? View::stream + 1 : max_u32)) {
    for (u32 variant = 0; variant < View::variants; ++variant) {
      for (const GramTable& table : image[view.literals[variant].tables]) {
        for (const FiledLiteral& filed : image[table.literals]) {
          const std::string_view bytes = text_of(image[filed.bytes]);
          literals.insert(keeps_case ? std::string{bytes} : lowered(bytes));
        }
      }
    }
  }
  return {literals.begin(), literals.end()};
}

}  // namespace baleen::bench
