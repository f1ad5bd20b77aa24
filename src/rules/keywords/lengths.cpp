#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

// A range with nothing between its ends means the ends.
Range parse_uri_lengths(std::string_view text) {
  const size_t mark = text.find("<>");
  if (mark == std::string_view::npos || text.starts_with('!')) return parse_range(text, 0xffff);
  const u64 low = parse_quantity(text.substr(0, mark), 0xffff);
  const u64 high = parse_quantity(text.substr(mark + 2), 0xffff);
  return high == low || high == low + 1 ? Range{low, high} : parse_range(text, 0xffff);
}

}  // namespace

void add_length_keywords(KeywordTable& table) {
  table.add("isdataat", [](RuleDraft& draft, std::string_view value) {
    IsDataAt test;
    test.negated = take_prefix(value, "!");
    const std::vector<std::string_view> parts = split(value, ',');
    test.position = draft.number(parts[0], 0, 0xffff);
    for (size_t i = 1; i < parts.size(); ++i) {
      test.relative = choose<bool>(parts[i], {{"relative", true}, {"rawbytes", false}}) || test.relative;
    }
    draft.add_test(test, test.relative);
  });
  table.add("bsize", [](RuleDraft& draft, std::string_view value) {
    if (draft.in_payload()) refuse("it needs a sticky buffer before it");
    draft.add_test(BufferSize{parse_range(value, max_u64)});
  });
  table.add("urilen", [](RuleDraft& draft, std::string_view value) {
    const std::vector<std::string_view> parts = split(value, ',');
    if (parts.size() > 2) refuse("it takes a range, and then 'norm' or 'raw'");
    const bool raw = parts.size() == 2 && choose<bool>(parts[1], {{"raw", true}, {"norm", false}});
    draft.add_test_to(buffer_named(raw ? "http.uri.raw" : "http.uri"),
                      BufferSize{parse_uri_lengths(unquoted(parts[0]))});
  });
}

}  // namespace baleen
