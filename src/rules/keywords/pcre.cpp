#include <algorithm>
#include <memory>

#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

struct Flags {
  RegexOptions options;
  bool relative = false;
  std::string_view buffer;
};

Flags parse_flags(std::string_view letters) {
  static const std::map<char, bool RegexOptions::*> options{
      {'i', &RegexOptions::caseless}, {'s', &RegexOptions::dot_all},  {'m', &RegexOptions::multiline},
      {'x', &RegexOptions::extended}, {'A', &RegexOptions::anchored}, {'E', &RegexOptions::dollar_end_only},
      {'G', &RegexOptions::ungreedy}};
  static const std::map<char, std::string_view> buffer_flags{
      {'U', "http.uri"},          {'I', "http.uri.raw"},       {'H', "http.header"},     {'D', "http.header.raw"},
      {'P', "http.request_body"}, {'Q', "http.response_body"}, {'M', "http.method"},     {'C', "http.cookie"},
      {'S', "http.stat_code"},    {'Y', "http.stat_msg"},      {'V', "http.user_agent"}, {'W', "http.host"},
      {'Z', "http.host.raw"}};
  Flags flags;
  for (const char letter : letters) {
    if (options.contains(letter)) {
      flags.options.*options.at(letter) = true;
    } else if (buffer_flags.contains(letter)) {
      if (!flags.buffer.empty() && flags.buffer != buffer_flags.at(letter)) refuse("its flags name two buffers");
      flags.buffer = buffer_flags.at(letter);
    } else if (letter == 'R') {
      flags.relative = true;
    } else if (letter != 'B' && letter != 'O') {
      refuse("'{}' is not a flag", letter);
    }
  }
  return flags;
}

// Cuts off a list such as ", flow:name, pkt:other" and gives its items.
std::vector<std::string_view> take_capture_names(std::string_view& text) {
  constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  for (size_t slash = text.find('/', 1); slash != std::string_view::npos; slash = text.find('/', slash + 1)) {
    const size_t end = std::min(text.find_first_not_of(letters, slash + 1), text.size());
    const std::string_view names = text.substr(std::min(text.find_first_not_of(", ", end), text.size()));
    if (!names.starts_with("flow:") && !names.starts_with("pkt:") && !names.starts_with("alert:")) continue;
    text = text.substr(0, end);
    return split(names, ',');
  }
  return {};
}

bool has_plain_capital(std::string_view expression) {
  for (size_t at = 0; at < expression.size(); ++at) {
    if (is_upper(static_cast<u8>(expression[at]))) return true;
    if (expression[at] == '\\') at += expression.substr(at + 1).starts_with('x') ? 3 : 1;
  }
  return false;
}

void check_buffer_flag(const RuleDraft& draft, const BufferKind& buffer, bool relative) {
  if (draft.in_buffer(buffer)) return;
  if (!draft.in_payload()) draft.forbid("its flags name another buffer than the sticky one");
  if (relative &&
      std::ranges::none_of(draft.clauses, [&](const auto& clause) { return clause.buffer.field == buffer.field; }))
    draft.forbid("it is relative, but its buffer has no match before it");
}

// Only a flow's variables are stored. Decoded base64 is gone by then.
void add_captures(RuleDraft& draft, DraftPcre& pcre, const std::vector<std::string_view>& names,
                  std::string_view expression, RegexOptions options) {
  options.keeps_first_group = true;
  for (u32 i = 0; i < names.size() && i < pcre.regex->group_count && !pcre.operation.negated; ++i) {
    std::string_view name = names[i];
    if (!take_prefix(name, "flow:")) continue;
    if (draft.in_decoded() || draft.transactional)
      throw Unsupported("captures are not supported on base64_data or with =>");
    if (pcre.operation.variable == Number::constant) {
      pcre.operation.variable = draft.define_variable(fmt::format("{} subject", draft.captures.size()));
      draft.define_variable(fmt::format("{} place", draft.captures.size()));
    }
    options.first_group = i + 1;
    draft.captures.push_back({compile_regex(expression, options).words, pcre.operation.variable});
    draft.info.captured_names.emplace_back(name);
  }
}

void compile_flowvar(RuleDraft& draft, std::string_view value) {
  const size_t comma = value.find(',');
  if (comma == std::string_view::npos || comma == 0) refuse("it takes a name and a content");
  draft.info.flowvar_tests.emplace_back(trimmed(value.substr(0, comma)),
                                        parse_pattern(unquoted(trimmed(value.substr(comma + 1)))));
  draft.rule.needs_flow = true;
}

}  // namespace

void add_pcre_keywords(KeywordTable& table) {
  table.add("flowvar", compile_flowvar);
  const auto compiled = std::make_shared<std::map<std::string, CompiledRegex, std::less<>>>();
  table.add("pcre", [compiled](RuleDraft& draft, std::string_view value) {
    DraftPcre pcre;
    pcre.operation.negated = take_prefix(value, "!");
    std::string_view text = unquoted(value);
    const std::vector<std::string_view> captures = take_capture_names(text);
    const size_t end = text.rfind('/');
    if (!text.starts_with('/') || end == 0) refuse("it takes the form \"/expression/flags\"");
    const Flags flags = parse_flags(trimmed(text.substr(end + 1)));
    auto known = compiled->find(text);
    if (known == compiled->end())
      known = compiled->emplace(text, compile_regex(text.substr(1, end - 1), flags.options)).first;
    pcre.regex = &known->second;
    if (captures.size() > std::max(pcre.regex->group_count, 1U)) refuse("it names more variables than it has groups");
    if (flags.buffer == "http.host" && !flags.options.caseless && has_plain_capital(text.substr(0, end)))
      draft.forbid("http.host is in lower case, so capitals need the flag i");
    if (!flags.buffer.empty()) check_buffer_flag(draft, buffer_named(flags.buffer), flags.relative);
    add_captures(draft, pcre, captures, text.substr(1, end - 1), flags.options);
    pcre.operation.relative = flags.relative;
    flags.buffer.empty() ? draft.add_test(pcre) : draft.add_test_to(buffer_named(flags.buffer), pcre);
  });
}

}  // namespace baleen
