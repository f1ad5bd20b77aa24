#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

std::string unescaped(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && at + 1 < text.size()) ++at;
    result += text[at];
  }
  return result;
}

void add_number(KeywordTable& table, std::string_view name, u32 RuleInfo::* member, i64 lowest, i64 highest) {
  table.add(name, [=](RuleDraft& draft, std::string_view value) {
    draft.info.*member = static_cast<u32>(parse_signed(unquoted(value), lowest, highest));
  });
}

}  // namespace

void add_description_keywords(KeywordTable& table) {
  add_number(table, "sid", &RuleInfo::sid, 1, max_u32);
  add_number(table, "gid", &RuleInfo::gid, 0, max_u32);
  add_number(table, "rev", &RuleInfo::revision, 1, max_u32);
  table.add("priority", [](RuleDraft& draft, std::string_view value) {
    draft.info.priority = static_cast<u32>(parse_unsigned(unquoted(value), max_u32 / 2));
    if (draft.info.priority == 0) throw Unsupported("a priority of 0 is not supported");
  });
  table.add("msg", [](RuleDraft& draft, std::string_view value) { draft.info.message = unescaped(quoted(value)); });
  table.add("classtype", [](RuleDraft& draft, std::string_view value) { draft.class_name = lowered(value); });
  table.add("reference", [](RuleDraft& /*draft*/, std::string_view value) {
    if (value.find(',') == std::string_view::npos)
      refuse("it takes a scheme and an identifier, such as url,example.org");
  });
  table.add("metadata", [](RuleDraft& draft, std::string_view value) {
    for (const std::string_view entry : split(value, ',')) {
      const auto [key, text] = split_word(entry);
      if (!text.empty()) draft.info.metadata.emplace_back(entry.substr(0, key.size()), text);
    }
  });
  table.add("target", [](RuleDraft& draft, std::string_view value) {
    const Target earlier = draft.info.target;
    draft.info.target = choose<Target>(value, {{"src_ip", Target::source}, {"dest_ip", Target::destination}});
    if (earlier != Target::none && earlier != draft.info.target) refuse("a rule has only one target");
  });
  table.add_flag("noalert", [](RuleDraft& draft) { draft.info.silent = true; });
  table.add_flag("alert", [](RuleDraft& draft) { draft.info.silent = false; });
}

}  // namespace baleen
