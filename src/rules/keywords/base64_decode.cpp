#include "rules/keywords/keyword_table.hpp"

namespace baleen {

void add_base64_keywords(KeywordTable& table) {
  table.add("base64_decode", [](RuleDraft& draft, std::string_view value) {
    const NamedOptions options{value, {"bytes", "offset", "relative"}};
    const u32 size = options.number("bytes", Base64Decode::longest_text);
    draft.add_decoding(
        {options.number("offset", max_u32), size == 0 ? Base64Decode::longest_text : size, options.has("relative")});
  });
  table.add_flag("base64_data", [](RuleDraft& draft) { draft.select_decoded(); });
}

}  // namespace baleen
