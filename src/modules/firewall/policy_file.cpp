#include "modules/firewall/policy_file.hpp"

#include <algorithm>
#include <set>

#include "decode/packet.hpp"
#include "modules/firewall/values.hpp"
#include "modules/log_text.hpp"
#include "rules/text.hpp"
#include "rules/text_file.hpp"

namespace baleen::firewall {
namespace {

constexpr size_t most_list_items = 1'000'000;
// No rule has as many, so one that is cut here is refused all the same.
constexpr size_t most_words = 64;

// Done before lines are joined, or a backslash at the end of a comment would hide the next rule.
std::string without_trailing_comments(std::string_view text) {
  std::string result;
  bool has_words = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '#') {
      if (!has_words) result += '#';
      at = lesser(text.find_first_of("\r\n", at), text.size()) - 1;
      continue;
    }
    has_words = text[at] != '\r' && text[at] != '\n' && (has_words || (text[at] != ' ' && text[at] != '\t'));
    result += text[at];
  }
  return result;
}

// In lower case. A list or a range is one word, whatever spaces and brackets it has.
std::vector<std::string> words_of(std::string_view line) {
  constexpr std::string_view gaps = " \t\r\v\f{}[]";
  const auto joins = [](char letter) { return letter == ',' || letter == '-'; };
  std::string text = lowered(line);
  if (text.ends_with(';')) text.pop_back();
  for (size_t at = 0; (at = text.find("\xc2\xa0", at)) != std::string::npos;)
    text[at] = text[at + 1] = ' ';  // no-break space
  for (size_t at = 0; (at = text.find_first_of("[{", at)) != std::string::npos;) {
    at = text.find_first_not_of(" \t", at + 1);
    if (at != std::string::npos && (text[at] == ']' || text[at] == '}')) refuse("a list is empty");
  }
  std::vector<std::string> words;
  for (size_t at = 0; words.size() < most_words && (at = text.find_first_not_of(gaps, at)) != std::string::npos;) {
    const size_t end = lesser(text.find_first_of(gaps, at), text.size());
    if (words.empty() || !(joins(words.back().back()) || joins(text[at]))) words.emplace_back();
    words.back().append(text, at, end - at);
    at = end;
  }
  return words;
}

bool is_anything(std::string_view word) { return word == "any" || word == "all" || word == "*"; }

template <class Parse>
auto parse_list(std::string_view list, const Parse& parse) {
  if (static_cast<size_t>(std::ranges::count(list, ',')) >= most_list_items)
    refuse("a list has more than {} items", most_list_items);
  std::vector<decltype(parse(list))> items;
  bool has_anything = false;
  for (const std::string_view item : split(list, ',')) {
    if (item.empty()) refuse("the list '{}' has a comma too many", list);
    has_anything |= is_anything(item);
    if (!is_anything(item)) items.push_back(parse(item));
  }
  if (has_anything) items.clear();
  return items;
}

bool has_only(const std::vector<NumberRange>& protocols, std::initializer_list<u16> wanted) {
  return std::ranges::all_of(protocols, [&](NumberRange range) {
    return range.low == range.high && std::ranges::find(wanted, range.low) != wanted.end();
  });
}

// A rule that no packet can match is a mistake that would otherwise go unseen.
void require_matchable(const Rule& rule) {
  const bool has_ports = !rule.source_ports.empty() || !rule.destination_ports.empty();
  if (has_ports && !has_only(rule.protocols, {ip_protocol::tcp, ip_protocol::udp, ip_protocol::sctp}))
    refuse("only tcp, udp and sctp have ports");
  const auto fits = [&](u8 version) {
    const auto has_version = [&](const std::vector<Prefix>& prefixes) {
      return prefixes.empty() || std::ranges::find(prefixes, version, &Prefix::ip_version) != prefixes.end();
    };
    return (rule.ip_version == 0 || rule.ip_version == version) && has_version(rule.sources) &&
           has_version(rule.destinations);
  };
  if (!fits(4) && !fits(6)) refuse("no packet can match, since the rule mixes IPv4 and IPv6");
  if (rule.protocols.empty()) return;
  if (!fits(4) && has_only(rule.protocols, {ip_protocol::icmp})) refuse("icmp is for IPv4: write icmpv6");
  if (!fits(6) && has_only(rule.protocols, {ip_protocol::icmpv6})) refuse("icmpv6 is for IPv6: write icmp");
}

class RuleReader {
 public:
  explicit RuleReader(const std::vector<std::string>& words) : rest_{span_of(words)} {}

  Rule read() && {
    rule_.action = parse_action(take());
    while (!rest_.empty()) read_part(take());
    require_matchable(rule_);
    return std::move(rule_);
  }

 private:
  std::string_view take() {
    const std::string_view word = rest_[0];
    rest_ = rest_.from(1);
    return word;
  }

  std::string_view value_of(std::string_view keyword) {
    if (rest_.empty()) refuse("a value must follow '{}'", keyword);
    return take();
  }

  bool is_port_next() const { return !rest_.empty() && (rest_[0] == "port" || rest_[0] == "ports"); }

  void claim(std::string_view part) {
    if (!seen_.insert(part).second) refuse("the {} is given twice; put commas between the items of a list", part);
  }

  void read_part(std::string_view word) {
    if (word == "from" || word == "src") {
      claim("source");
      if (!is_port_next()) rule_.sources = parse_list(value_of(word), parse_prefix);
      if (is_port_next()) read_ports("source port", take(), rule_.source_ports);
    } else if (word == "to" || word == "dst") {
      claim("destination");
      if (!is_port_next()) rule_.destinations = parse_list(value_of(word), parse_prefix);
    } else if (word == "port" || word == "ports" || word == "dport") {
      read_ports("destination port", word, rule_.destination_ports);
    } else if (word == "sport") {
      read_ports("source port", word, rule_.source_ports);
    } else if (word == "type" || word == "icmp-type") {
      read_icmp_types(word);
    } else if (word == "ipv4" || word == "inet" || word == "ipv6" || word == "ip6" || word == "inet6") {
      claim("version of IP");
      rule_.ip_version = word.ends_with('6') ? 6 : 4;
    } else if (word == "proto" || word == "protocol") {
      read_protocols(value_of(word));
    } else if (seen_.size() == seen_.count("version of IP")) {
      read_protocols(word);
    } else {
      refuse("'{}' is out of place: from, to, port or type may follow here, and a list needs commas", word);
    }
  }

  void read_protocols(std::string_view list) {
    claim("protocol");
    if (list != "ip") rule_.protocols = parse_list(list, parse_protocol);
  }

  void read_ports(std::string_view part, std::string_view keyword, std::vector<NumberRange>& ports) {
    claim(part);
    ports = parse_list(value_of(keyword), parse_ports);
  }

  void read_icmp_types(std::string_view keyword) {
    claim("type");
    if (rule_.protocols.size() != 1 || !has_only(rule_.protocols, {ip_protocol::icmp, ip_protocol::icmpv6}))
      refuse("a type needs either icmp or icmpv6 before it");
    rule_.icmp_types = parse_list(
        value_of(keyword), [&](std::string_view item) { return parse_icmp_types(item, rule_.protocols[0].low); });
  }

  Span<const std::string> rest_;
  std::set<std::string_view> seen_;
  Rule rule_;
};

// `default_place` is where the default was set, if it was.
void add_file(std::string_view text, std::string_view file_name, Policy& policy, std::string& default_place) {
  for (const TextLine& line : logical_lines(without_trailing_comments(text))) {
    try {
      const std::vector<std::string> words = words_of(line.text);
      if (words.empty()) continue;
      if (words[0] == "default" || words[0] == "policy") {
        if (words.size() != 2) refuse("write default allow, default drop or default reject");
        if (!default_place.empty()) refuse("{} has set the default already", default_place);
        policy.default_action = parse_action(words[1]);
        default_place = fmt::format("{}:{}", file_name, line.number);
      } else {
        policy.rules.push_back(RuleReader{words}.read());
        policy.rules.back().line = line.number;
      }
    } catch (const Error& error) {
      refuse("{}:{}: {}", file_name, line.number, printable(error.what()));
    }
  }
}

}  // namespace

Policy read_policy(const std::vector<std::string>& paths) {
  Policy policy;
  std::string default_place;
  for (const std::string& path : paths)
    add_file(read_text_file(path, "firewall rule file"), path, policy, default_place);
  return policy;
}

Policy parse_policy(std::string_view text, std::string_view file_name) {
  Policy policy;
  std::string default_place;
  add_file(text, file_name, policy, default_place);
  return policy;
}

}  // namespace baleen::firewall
