#include <algorithm>
#include <charconv>
#include <cmath>

#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

double parse_real(std::string_view text) {
  text = trimmed(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(value)) refuse("'{}' is not a number", text);
  return value;
}

// An entropy lies from 0 to 8, so any bound beyond that is as good as one just beyond.
i64 fixed_point(std::string_view text) {
  return std::llround(std::ldexp(std::clamp(parse_real(text), -1.0, 9.0), Entropy::fraction_bits));
}

Range from_to(i64 low, i64 high) {
  return high < 0 ? Range{1, 0} : Range{static_cast<u64>(std::max<i64>(low, 0)), static_cast<u64>(high)};
}

Range parse_entropy_range(std::string_view text) {
  constexpr i64 top = max_u64 / 2;
  if (take_prefix(text, "<=")) return from_to(0, fixed_point(text));
  if (take_prefix(text, ">=")) return from_to(fixed_point(text), top);
  if (take_prefix(text, "<")) return from_to(0, fixed_point(text) - 1);
  if (take_prefix(text, ">")) return from_to(fixed_point(text) + 1, top);
  if (!take_prefix(text, "==")) take_prefix(text, "=");
  for (const std::string_view mark : {"<>", "-"}) {
    const size_t at = text.find(mark, 1);
    if (at == std::string_view::npos) continue;
    const std::string_view low = text.substr(0, at);
    const std::string_view high = text.substr(at + mark.size());
    if (parse_real(high) <= parse_real(low)) refuse("no value lies between {} and {}", low, high);
    return from_to(fixed_point(low) + 1, fixed_point(high) - 1);
  }
  return from_to(fixed_point(text), fixed_point(text));
}

}  // namespace

void add_entropy_keywords(KeywordTable& table) {
  table.add("entropy", [](RuleDraft& draft, std::string_view value) {
    const NamedOptions options{value, {"value", "offset", "bytes"}};
    if (!options.has("value")) refuse("it needs a value, such as 'value > 7'");
    std::string_view range = options.text("value");
    const bool negated = take_prefix(range, "!");
    Entropy test{parse_entropy_range(range), options.number("offset", 0xffff), options.number("bytes", max_u32)};
    test.allowed.negated = negated;
    draft.add_test(test);
  });
}

}  // namespace baleen
