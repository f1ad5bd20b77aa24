#include "rules/rule_parser.hpp"

#include <algorithm>
#include <charconv>

#include "rules/rule_analysis.hpp"

namespace baleen {
namespace {

struct Option {
  std::string name;
  std::string_view value;
};

// White space parts the words, except inside brackets and after a negation.
std::vector<std::string_view> header_words(std::string_view header) {
  std::vector<std::string_view> words;
  while (!(header = trimmed(header)).empty()) {
    size_t end = header.find_first_not_of("! \t");
    for (int open = 0; end < header.size() && (open > 0 || !is_space(static_cast<u8>(header[end]))); ++end) {
      open += static_cast<int>(header[end] == '[') - static_cast<int>(header[end] == ']');
    }
    words.push_back(header.substr(0, end));
    header.remove_prefix(words.back().size());
  }
  return words;
}

std::vector<Option> split_options(std::string_view text) {
  std::vector<Option> options;
  while (!(text = trimmed(text)).empty()) {
    size_t end = 0;
    while (end < text.size() && text[end] != ';') end += text[end] == '\\' ? 2 : 1;
    const std::string_view option = text.substr(0, end);
    const size_t colon = option.find(':');
    if (!trimmed(option).empty()) {
      options.push_back({lowered(trimmed(option.substr(0, colon))),
                         colon == std::string_view::npos ? std::string_view{} : trimmed(option.substr(colon + 1))});
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return options;
}

void set_action(const std::string& word, RuleDraft& draft) {
  if (word.starts_with("reject") || word == "config" || word.starts_with("accept") ||
      word.find(':') != std::string::npos) {
    throw Unsupported(fmt::format("the action {} is not supported", word));
  }
  draft.action = word;
  draft.info.action = choose<Action>(word, {{"alert", Action::alert}, {"drop", Action::drop}, {"pass", Action::pass}});
  draft.info.silent = draft.info.action == Action::pass;
}

bool set_packet_protocol(const std::string& word, RuleDraft& draft) {
  Rule& rule = draft.rule;
  if (word == "tcp" || word == "tcp-pkt" || word == "tcp-stream") rule.ip_protocol = ip_protocol::tcp;
  if (word == "udp") rule.ip_protocol = ip_protocol::udp;
  if (word == "sctp") rule.ip_protocol = ip_protocol::sctp;
  if (word == "icmp") rule.ip_protocol = Rule::any_icmp;
  if (word == "icmpv4") rule.ip_protocol = ip_protocol::icmp;
  if (word == "icmpv6") rule.ip_protocol = ip_protocol::icmpv6;
  if (word == "ipv4" || word == "ip4") draft.ip_version = 4;
  if (word == "ipv6" || word == "ip6") draft.ip_version = 6;
  rule.on_payload = word == "tcp-pkt";
  rule.on_stream = word == "tcp-stream";
  return rule.ip_protocol != Rule::any_protocol || draft.ip_version != 0 || word == "ip" || word == "pkthdr";
}

void set_protocol(const std::string& word, RuleDraft& draft) {
  static const std::map<std::string_view, AppProtocol> parsed{
      {"http", AppProtocol::http}, {"http1", AppProtocol::http}, {"dns", AppProtocol::dns}, {"tls", AppProtocol::tls}};
  static const std::vector<std::string_view> not_parsed = split(
      "arp bittorrent-dht dcerpc dhcp dnp3 doh2 enip ether ftp ftp-data http2 ike ikev2 imap jabber irc krb5 ldap mdns "
      "modbus mqtt nfs ntp pgsql pop3 quic rdp rfb sip smb smtp snmp ssh telnet tftp websocket",
      ' ');
  if (parsed.contains(word)) return draft.require_protocol(parsed.at(word));
  if (set_packet_protocol(word, draft)) return;
  if (word.find(':') == std::string::npos && std::ranges::find(not_parsed, word) == not_parsed.end()) {
    refuse("'{}' is not a protocol", word);
  }
  throw Unsupported(fmt::format("the protocol {} is not supported", word));
}

}  // namespace

RuleParser::RuleParser(const RuleSettings& settings)
    : addresses_{ValueSetParser::Kind::addresses, settings.address_groups},
      ports_{ValueSetParser::Kind::ports, settings.port_groups} {}

RuleDraft RuleParser::parse(std::string_view text) {
  const size_t open = text.find('(');
  const size_t close = text.rfind(')');
  if (open == std::string_view::npos || close == std::string_view::npos || close < open) {
    refuse("a rule's options go between ( and )");
  }
  const std::string_view after = trimmed(text.substr(close + 1));
  if (!after.empty() && after[0] != '#' && after != ";") refuse("the rule does not end with )");

  RuleDraft draft;
  parse_header(text.substr(0, open), draft);
  const std::vector<Option> options = split_options(text.substr(open + 1, close - open - 1));
  // What `requires` guards may be valid only in another version, so it has to be looked at first.
  if (std::ranges::find(options, "requires", &Option::name) != options.end()) keywords_.compile(draft, "requires", {});
  for (const Option& option : options) keywords_.compile(draft, option.name, option.value);
  draft.end_buffer();
  if (draft.info.sid == 0) refuse("the rule has no sid");
  analyse(draft);
  return draft;
}

u32 RuleParser::find_sid(std::string_view text) {
  u32 sid = 0;
  for (const Option& option : split_options(text.substr(text.find('(') + 1))) {
    if (option.name == "sid") std::from_chars(option.value.begin(), option.value.end(), sid);
  }
  return sid;
}

void RuleParser::parse_header(std::string_view header, RuleDraft& draft) {
  const std::vector<std::string_view> words = header_words(header);
  if (words.size() != 7)
    refuse("a rule starts with an action, a protocol, a source and port, an arrow, a destination and port");
  set_action(lowered(words[0]), draft);
  set_protocol(lowered(words[1]), draft);
  if (words[4] == "=>") throw Unsupported("rules on both directions of a transaction (=>) are not supported");
  draft.rule.bidirectional = choose<bool>(words[4], {{"->", false}, {"<>", true}});
  draft.source = {addresses_.parse(words[2]), ports_.parse(words[3])};
  draft.destination = {addresses_.parse(words[5]), ports_.parse(words[6])};
}

}  // namespace baleen
