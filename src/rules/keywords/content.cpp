#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

constexpr i64 farthest_distance = mib;

void append_hex(std::string_view run, std::string& pattern) {
  std::string digits{run};
  std::erase_if(digits, [](char c) { return is_blank(static_cast<u8>(c)) || c == ','; });
  pattern += parse_hex(digits);
}

// Suricata counts from a buffer's start in 16 bits.
i64 farthest_place(const RuleDraft& draft, bool relative) {
  return relative || !draft.strict ? farthest_distance : 0xffff;
}

void set_once(const RuleDraft& draft, bool& modifier) {
  if (modifier) draft.forbid("the content already has one");
  modifier = true;
}

void set_position(DraftContent& content, bool relative) {
  if ((content.has_skip || content.operation.bounded) && content.operation.relative != relative) {
    refuse("a content takes offset, depth or startswith, or else distance and within, but not both kinds");
  }
  content.operation.relative = relative;
}

void set_skip(RuleDraft& draft, std::string_view value, bool relative) {
  DraftContent& content = draft.last_content();
  set_position(content, relative);
  if (content.has_skip) refuse("the content already has one");
  content.has_skip = true;
  content.operation.skip = draft.number(value, relative ? -farthest_distance : 0, farthest_place(draft, relative));
}

void set_span(DraftContent& content, Number span, bool relative) {
  set_position(content, relative);
  if (content.operation.bounded) refuse("the content already has one");
  if (span.is_constant() && static_cast<size_t>(span.value) < content.pattern.size()) {
    refuse("{} bytes cannot hold a content of {}", span.value, content.pattern.size());
  }
  content.operation.bounded = true;
  content.operation.span = span;
}

// The value can name a part of the pattern. Baleen picks its own grams from the whole, so it is only checked.
void set_fast_pattern(RuleDraft& draft, std::string_view value) {
  DraftContent& content = draft.last_content();
  set_once(draft, content.fast_pattern);
  content.only_fast_pattern = lowered(value) == "only";
  if (value.empty() || content.only_fast_pattern) return;
  const std::vector<std::string_view> part = split(value, ',');
  if (part.size() != 2 || parse_unsigned(part[0], 0xffff) + parse_unsigned(part[1], 0xffff) > content.pattern.size()) {
    refuse("it takes 'only', or an offset and a length within the content");
  }
}

}  // namespace

std::string parse_pattern(std::string_view text) {
  std::string pattern;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '|') {
      const size_t end = text.find('|', at + 1);
      if (end == std::string_view::npos) refuse("a | is not closed");
      append_hex(text.substr(at + 1, end - at - 1), pattern);
      at = end;
      continue;
    }
    if (text[at] == '"') refuse("a quote inside the pattern must be written as \\\" or |22|");
    if (text[at] == '\\') {
      ++at;
      if (text.substr(at, 1).find_first_of("\\\":;|") != 0)
        refuse("a backslash can only come before \\, \", :, ; or |");
    }
    pattern += text[at];
  }
  if (pattern.empty() || pattern.size() > 0xffff) refuse("a pattern has 1 to 65535 bytes");
  return pattern;
}

void add_content_keywords(KeywordTable& table) {
  table.add("content", [](RuleDraft& draft, std::string_view value) {
    DraftContent content;
    content.operation.negated = take_prefix(value, "!");
    content.pattern = parse_pattern(quoted(value));
    draft.add_test(std::move(content));
  });
  table.add("offset", [](RuleDraft& draft, std::string_view value) { set_skip(draft, value, false); });
  table.add("distance", [](RuleDraft& draft, std::string_view value) { set_skip(draft, value, true); });
  table.add("depth", [](RuleDraft& draft, std::string_view value) {
    set_span(draft.last_content(), draft.number(value, 1, farthest_place(draft, false)), false);
  });
  table.add("within", [](RuleDraft& draft, std::string_view value) {
    set_span(draft.last_content(), draft.number(value, 1, farthest_distance), true);
  });
  table.add_flag("startswith", [](RuleDraft& draft) {
    DraftContent& content = draft.last_content();
    if (content.has_skip) refuse("it cannot go with offset or distance");
    set_span(content, {static_cast<i64>(content.pattern.size())}, false);
  });
  table.add_flag("endswith", [](RuleDraft& draft) { draft.last_content().operation.at_end = true; });
  table.add_flag("nocase", [](RuleDraft& draft) { set_once(draft, draft.last_content().operation.nocase); });
  table.add_flag("rawbytes", [](RuleDraft& draft) { set_once(draft, draft.last_content().raw_bytes); });
  table.add("fast_pattern", set_fast_pattern);
  table.add_flag("prefilter", [](RuleDraft& draft) {  // a hint that changes no result
    if (draft.clauses.empty() && draft.step_tests.empty() && draft.flowbits.empty() && !draft.uses("flow"))
      refuse("it needs a test before it");
  });
}

}  // namespace baleen
