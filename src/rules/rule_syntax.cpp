#include "rules/rule_syntax.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "rules/text.hpp"

namespace baleen {
namespace {

constexpr size_t longest_rule = 4 * mib;
constexpr std::ptrdiff_t most_rule_options = 10'000;

// White space parts the words, except inside brackets and after a negation.
std::vector<std::string> header_words(std::string_view header) {
  std::vector<std::string> words;
  while (!(header = trimmed(header)).empty()) {
    size_t end = header.find_first_not_of("! \t");
    for (int open = 0; end < header.size() && (open > 0 || !is_space(static_cast<u8>(header[end]))); ++end) {
      open += static_cast<int>(header[end] == '[') - static_cast<int>(header[end] == ']');
    }
    words.push_back(words.size() < 2 ? lowered(header.substr(0, end)) : std::string{header.substr(0, end)});
    header.remove_prefix(words.back().size());
  }
  return words;
}

}  // namespace

bool is_within_rule_limits(std::string_view text) {
  return text.size() <= longest_rule && std::ranges::count(text, ';') <= most_rule_options;
}

RuleOptions split_options(std::string_view text) {
  RuleOptions options;
  while (!(text = trimmed(text)).empty()) {
    size_t end = 0;
    while (end < text.size() && text[end] != ';') end += text[end] == '\\' ? 2 : 1;
    const std::string_view option = text.substr(0, end);
    const size_t colon = option.find(':');
    options.push_back({lowered(trimmed(option.substr(0, colon))),
                       std::string{colon == std::string_view::npos ? "" : trimmed(option.substr(colon + 1))}});
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return options;
}

RuleSyntax split_rule(std::string_view text) {
  if (!is_within_rule_limits(text))
    refuse("a rule has at most {} MiB and {} options", longest_rule / mib, most_rule_options);
  const size_t open = text.find('(');
  const size_t close = text.rfind(')');
  if (open == std::string_view::npos || close == std::string_view::npos || close < open) {
    refuse("a rule's options go between ( and )");
  }
  const std::string_view after = trimmed(text.substr(close + 1));
  if (!after.empty() && after[0] != '#' && after != ";") refuse("the rule does not end with )");
  return {header_words(text.substr(0, open)), split_options(text.substr(open + 1, close - open - 1))};
}

}  // namespace baleen
