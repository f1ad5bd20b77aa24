#include "rules/rule_parser.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "rules/requirements.hpp"
#include "rules/rule_analysis.hpp"
#include "rules/rule_protocols.hpp"
#include "rules/snort/stock_variables.hpp"
#include "rules/snort/translate.hpp"

namespace baleen {
namespace {

void set_action(const std::string& word, RuleDraft& draft) {
  if (word == "config" || word.starts_with("accept") || word.find(':') != std::string::npos) {
    throw Unsupported(fmt::format("the action {} is not supported", word));
  }
  draft.info.action = choose<Action>(word, {{"alert", Action::alert},
                                            {"pass", Action::pass},
                                            {"drop", Action::drop},
                                            {"reject", Action::drop},
                                            {"rejectsrc", Action::drop},
                                            {"rejectdst", Action::drop},
                                            {"rejectboth", Action::drop}});
  if (word.starts_with("reject")) {
    draft.info.rejection =
        word == "rejectboth" ? Rejection::both : (word == "rejectdst" ? Rejection::destination : Rejection::source);
  }
  draft.action = word.starts_with("reject") ? "reject" : word;
  draft.info.silent = draft.info.action == Action::pass;
}

bool is_unsupported(const Error& error) { return dynamic_cast<const Unsupported*>(&error) != nullptr; }

}  // namespace

RuleParser::Ends::Ends(Variables address_groups, Variables port_groups)
    : addresses{ValueSetParser::Kind::addresses, std::move(address_groups)},
      ports{ValueSetParser::Kind::ports, std::move(port_groups)} {}

RuleParser::RuleParser(const RuleSettings& settings)
    : settings_{settings},
      ends_{settings.address_groups, settings.port_groups},
      snort_ends_{snort::with_stock_addresses(settings.address_groups), snort::with_stock_ports(settings.port_groups)} {
}

RuleDraft RuleParser::parse(std::string_view text) try {
  return parse_any_dialect(split_rule(text));
} catch (const Error& error) {
  // Web pages and word processors put these in, and they look like the plain ones.
  const auto is_in_text = [&](std::string_view sign) { return text.find(sign) != std::string_view::npos; };
  if (is_unsupported(error) || std::ranges::none_of(std::array{"\u00a0", "\u201c", "\u201d"}, is_in_text)) throw;
  refuse("{} (the rule holds a no-break space or a curly quote)", error.what());
}

RuleDraft RuleParser::parse_any_dialect(const RuleSyntax& rule) {
  // What `requires` guards may be valid only in another version, so it has to be looked at first.
  for (const auto& [name, value] : rule.options) {
    if (name == "requires") check_requirements(value, keywords_);
  }
  std::optional<RuleDraft> draft;
  try {
    draft = compile(rule, ends_);
  } catch (const Error& error) {
    const std::optional<snort::Version> version = snort::recognise(rule, settings_, !is_unsupported(error));
    if (!version) throw;
    return compile_snort(rule, *version);
  }
  if (!settings_.prefers_snort || !snort::may_be_snort2(rule)) return *std::move(draft);
  try {
    return compile_snort(rule, snort::Version::snort2);
  } catch (const Error&) {
    return *std::move(draft);  // it has something of Suricata's own after all
  }
}

u32 RuleParser::find_sid(std::string_view text) {
  if (!is_within_rule_limits(text)) return 0;
  u32 sid = 0;
  for (const auto& [name, value] : split_options(text.substr(text.find('(') + 1))) {
    if (name == "sid") std::from_chars(value.data(), value.data() + value.size(), sid);
  }
  return sid;
}

RuleDraft RuleParser::compile(const RuleSyntax& rule, Ends& ends) const {
  RuleDraft draft;
  draft.strict = &ends == &ends_;
  parse_header(rule.header, ends, draft);
  for (const auto& [name, value] : rule.options) {
    if (name.empty()) refuse("an option is empty: is there a ; too many?");
    if (name == "lua" || name == "luajit" || name == "luaxform") {
      throw Unsupported(fmt::format("{}: Lua scripts are out of Baleen's scope", name));
    }
    if (name == "rawbytes" && !draft.in_payload() && !draft.clauses.empty() &&
        draft.clauses.back().buffer.field == Field::file_data) {
      refuse("rawbytes: it cannot go with file_data");  // in Snort 2 it takes its content back to the payload
    }
    if ((name.starts_with("ja3") && !settings_.allows_ja3) || (name.starts_with("ja4") && !settings_.allows_ja4))
      refuse("{}: app-layer.protocols.tls.{}-fingerprints is off", name, name.substr(0, 3));
    const bool directs = name != "flow" && (value == "to_server" || value == "to_client");
    keywords_.compile(draft, name, directs ? std::string_view{} : value);
    if (directs) draft.direct_buffer(value == "to_server" ? direction::to_server : direction::to_client);
  }
  draft.end_buffer();
  if (draft.info.sid == 0) refuse("the rule has no sid");
  analyse(draft);
  return draft;
}

RuleDraft RuleParser::compile_snort(const RuleSyntax& rule, snort::Version version) try {
  return compile(snort::translate(rule, version), snort_ends_);
} catch (const Error& error) {
  const std::string cause = fmt::format("read as Snort {}: {}", static_cast<int>(version), error.what());
  if (is_unsupported(error)) throw Unsupported(cause);
  throw Error(cause);
}

void RuleParser::parse_header(const std::vector<std::string>& words, Ends& ends, RuleDraft& draft) {
  if (words.size() != 7)
    refuse("a rule starts with an action, a protocol, a source and port, an arrow, a destination and port");
  set_action(words[0], draft);
  set_protocol(words[1], draft);
  draft.transactional = words[4] == "=>";
  draft.rule.bidirectional = choose<bool>(words[4], {{"->", false}, {"<>", true}, {"=>", false}});
  draft.source = {ends.addresses.parse(words[2]), ends.ports.parse(words[3])};
  draft.destination = {ends.addresses.parse(words[5]), ends.ports.parse(words[6])};
}

}  // namespace baleen
