#include <algorithm>

#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

// Spaces part its options as well as commas do.
void compile_asn1(RuleDraft& draft, std::string_view value) {
  std::string list{unquoted(value)};
  std::ranges::replace(list, ',', ' ');
  Asn1Check check;
  if (trimmed(list).empty()) refuse("it takes the faults to look for");
  for (std::string_view rest = trimmed(list); !rest.empty();) {
    const auto take_word = [&] {
      auto [word, after] = split_word(rest);
      rest = after;
      return word;
    };
    const std::string word = take_word();
    if (word == "oversize_length") {
      check.longest = static_cast<u32>(parse_unsigned(take_word(), max_u32));
    } else if (word == "absolute_offset" || word == "relative_offset") {
      check.relative = word == "relative_offset";
      check.offset = static_cast<i32>(parse_signed(take_word(), check.relative ? -0xffff : 0, 0xffff));
    } else {
      *choose<bool*>(
          word, {{"bitstring_overflow", &check.checks_bit_strings}, {"double_overflow", &check.checks_reals}}) = true;
    }
  }
  draft.add_test(check, check.relative);
}

void compile_ber_step(RuleDraft& draft, std::string_view value, bool enters) {
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() > (enters ? 1 : 2)) refuse("it takes a type{}", enters ? "" : ", and then perhaps 'optional'");
  const bool is_optional = parts.size() == 2 && choose<bool>(parts[1], {{"optional", true}});
  draft.add_test(BerStep{static_cast<u8>(parse_unsigned(parts[0], 0xff)), enters, is_optional}, true);
}

}  // namespace

void add_asn1_keywords(KeywordTable& table) {
  table.add("asn1", compile_asn1);
  table.add("ber_data", [](RuleDraft& draft, std::string_view value) { compile_ber_step(draft, value, true); });
  table.add("ber_skip", [](RuleDraft& draft, std::string_view value) { compile_ber_step(draft, value, false); });
}

}  // namespace baleen
