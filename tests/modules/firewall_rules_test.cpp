#include <gtest/gtest.h>

#include "base/error.hpp"
#include "decode/decoded.hpp"
#include "modules/firewall/classifier.hpp"
#include "modules/firewall/compiler.hpp"
#include "modules/firewall/policy_file.hpp"
#include "support/frames.hpp"
#include "support/random.hpp"

namespace baleen::firewall {
namespace {

using test::Random;

struct Question {
  Endpoints ends;
  u32 icmp_type = no_icmp_type;
};

u32 scan_rules(const Policy& policy, const Question& question) {
  const Endpoints& ends = question.ends;
  const auto has_number = [](const std::vector<NumberRange>& ranges, bool is_known, u32 number) {
    for (const NumberRange range : ranges) {
      if (is_known && range.low <= number && number <= range.high) return true;
    }
    return ranges.empty();
  };
  const auto has_address = [&](const std::vector<Prefix>& prefixes, Address address) {
    const Wide value = ends.ip_version == 4 ? Wide{address.low} << 96 : Wide{address.high} << 64 | address.low;
    for (const Prefix& prefix : prefixes) {
      if (prefix.ip_version == ends.ip_version && prefix.first <= value && value <= prefix.last()) return true;
    }
    return prefixes.empty();
  };
  for (u32 i = 0; i < policy.rules.size(); ++i) {
    const Rule& rule = policy.rules[i];
    if ((rule.ip_version == 0 || rule.ip_version == ends.ip_version) && has_address(rule.sources, ends.source) &&
        has_address(rule.destinations, ends.destination) && has_number(rule.protocols, true, ends.protocol) &&
        has_number(rule.source_ports, ends.has_ports, ends.source_port) &&
        has_number(rule.destination_ports, ends.has_ports, ends.destination_port) &&
        has_number(rule.icmp_types, question.icmp_type != no_icmp_type, question.icmp_type))
      return i;
  }
  return no_rule;
}

// Rules whose addresses cluster and nest as those of real networks do, and packets on and beside their edges.
class RuleDice {
 public:
  RuleDice(u64 seed, u32 longest_list, u32 wildcard_odds)
      : random_{seed}, longest_list_{longest_list}, wildcard_odds_{wildcard_odds} {}

  Policy policy(u32 size) {
    Policy policy;
    while (policy.rules.size() < size) policy.rules.push_back(rule());
    return policy;
  }

  Question question(const Policy& policy) {
    const Rule& rule = policy.rules[random_.below(policy.rules.size())];
    Question question;
    Endpoints& ends = question.ends;
    ends.ip_version = rule.sources.empty() ? random_.pick<u8>({4, 6}) : rule.sources[0].ip_version;
    ends.source = address_near(rule.sources, ends.ip_version);
    ends.destination = address_near(rule.destinations, ends.ip_version);
    ends.protocol = static_cast<u8>(number_near(rule.protocols));
    if (random_.one_in(10)) return question;
    ends.has_ports = rule.icmp_types.empty() != random_.one_in(10);
    if (ends.has_ports) {
      ends.source_port = number_near(rule.source_ports);
      ends.destination_port = number_near(rule.destination_ports);
    } else {
      question.icmp_type = number_near(rule.icmp_types) % 256;
    }
    return question;
  }

 private:
  template <class Make>
  auto list(bool is_wildcard, const Make& make) {
    std::vector<decltype(make())> items(is_wildcard ? 0 : random_.between(1, longest_list_));
    for (auto& item : items) item = make();
    return items;
  }

  Wide address() {
    Wide value = 0;
    for (u32 i = 0; i < 16; ++i) value = value << 8 | random_.below(i % 4 < 2 ? 6 : 256) * 37 % 256;
    return random_.one_in(2) ? value : value >> 8 | Wide{10} << 120;
  }

  Prefix prefix(u8 version) {
    if (random_.one_in(20)) version = 10 - version;
    const u32 bits = version == 4 ? 32 : 128;
    Prefix prefix{address(), static_cast<u8>(random_.pick({bits, bits - 8, random_.between(8, bits)})), version};
    prefix.first &= ~prefix.host_bits();
    return prefix;
  }

  NumberRange range(u32 highest) {
    const u32 low = random_.below(random_.one_in(2) ? highest / 64 : highest + 1);
    const u32 high = low + random_.pick({0U, 0U, 0U, random_.below(64), random_.below(highest)});
    return {static_cast<u16>(low), static_cast<u16>(lesser(high, highest))};
  }

  Rule rule() {
    const u8 version = random_.pick<u8>({4, 4, 6});
    Rule rule{random_.pick({Action::allow, Action::drop, Action::reject}), random_.pick<u8>({0, 0, version})};
    rule.sources = list(random_.one_in(wildcard_odds_), [&] { return prefix(version); });
    rule.destinations = list(random_.one_in(wildcard_odds_), [&] { return prefix(version); });
    rule.protocols = list(random_.one_in(4), [&] { return random_.pick<NumberRange>({{6, 6}, {17, 17}, range(255)}); });
    if (random_.one_in(10)) {
      rule.icmp_types = list(false, [&] { return range(255); });
    } else {
      rule.source_ports = list(!random_.one_in(4), [&] { return range(65535); });
      rule.destination_ports = list(!rule.sources.empty() && random_.one_in(4), [&] { return range(65535); });
    }
    return rule;
  }

  template <class Number>
  Number near(Number low, Number high, Number step) {
    return random_.one_in(8) ? random_.pick<Number>({low - step, high + step}) : random_.pick({low, high});
  }

  u16 number_near(const std::vector<NumberRange>& ranges) {
    if (ranges.empty()) return static_cast<u16>(random_.below(65536));
    const NumberRange range = ranges[random_.below(ranges.size())];
    return static_cast<u16>(near<u32>(range.low, range.high, 1));
  }

  Address address_near(const std::vector<Prefix>& prefixes, u8 version) {
    const Prefix prefix = prefixes.empty() ? Prefix{address(), 128} : prefixes[random_.below(prefixes.size())];
    const Wide value = near<Wide>(prefix.first, prefix.last(), 1);
    if (version == 4) return {0, static_cast<u64>(value >> 96)};
    return {static_cast<u64>(value >> 64), static_cast<u64>(value)};
  }

  Random random_;
  u32 longest_list_;
  u32 wildcard_odds_;
};

TEST(FirewallClassifier, AgreesWithAScanOfTheRules) {
  const struct {
    u32 rules, longest_list, wildcard_odds;
  } cases[] = {{1, 1, 2}, {9, 2, 2}, {60, 1, 2}, {100, 3, 4}, {4, 40, 9}, {1200, 1, 8}};
  for (const auto& c : cases) {
    RuleDice dice{c.rules, c.longest_list, c.wildcard_odds};
    const Policy policy = dice.policy(c.rules);
    const std::vector<u64> image = compile(policy);
    const ClassifierView view{span_of(image)};
    u32 matches = 0;
    for (u32 i = 0; i < 1000; ++i) {
      const Question question = dice.question(policy);
      const u32 rule = scan_rules(policy, question);
      ASSERT_EQ(view.first_match(question.ends, question.icmp_type), rule) << c.rules << " rules, question " << i;
      ASSERT_EQ(view.action(rule), rule == no_rule ? Action::drop : policy.rules[rule].action);
      matches += rule == no_rule ? 0 : 1;
    }
    EXPECT_GT(matches, 100U) << c.rules;
  }
}

TEST(FirewallClassifier, ReadsLittleOfALargeRuleSet) {
  RuleDice dice{1, 1, 8};
  const Policy policy = dice.policy(5000);
  const std::vector<u64> image = compile(policy);
  u32 reads = 0;
  for (u32 i = 0; i < 1000; ++i) {
    const Question question = dice.question(policy);
    ClassifierView{span_of(image)}.first_match(question.ends, question.icmp_type, [&] { ++reads; });
  }
  EXPECT_LT(reads / 1000, 60U);
  EXPECT_LT(image.size() * sizeof(u64), policy.rules.size() * 500);
}

TEST(FirewallClassifier, PartsRangesThatAllOverlap) {
  Random random{1};
  const auto around = [&] {
    return NumberRange{static_cast<u16>(random.below(200)), static_cast<u16>(random.between(9000, 9200))};
  };
  Policy policy;
  while (policy.rules.size() < 2000)
    policy.rules.push_back({.ip_version = 4, .source_ports = {around()}, .destination_ports = {around()}});
  const std::vector<u64> image = compile(policy);
  const auto port = [&] { return random.pick({around().low, around().high}); };
  u32 reads = 0;
  for (u32 i = 0; i < 500; ++i) {
    const Endpoints ends{.source_port = port(), .destination_port = port(), .ip_version = 4, .has_ports = true};
    ASSERT_EQ(ClassifierView{span_of(image)}.first_match(ends, no_icmp_type, [&] { ++reads; }),
              scan_rules(policy, {ends}));
  }
  EXPECT_LT(reads / 500, 100U);
}

// The line of the rule that decides, or 0.
u32 deciding_line(const std::string& text, const std::string& frame) {
  const Policy policy = parse_policy(text, "rules");
  const std::vector<u64> image = compile(policy);
  const Packet packet = decoded({bytes_of(frame), 0, static_cast<u32>(frame.size()), link_type::ethernet});
  const u32 icmp_type = packet.layer == Layer::icmp ? packet.icmp.type : no_icmp_type;
  const u32 rule = ClassifierView{span_of(image)}.first_match(packet.ends, icmp_type);
  return rule == no_rule ? 0 : policy.rules[rule].line;
}

TEST(FirewallFile, RulesMeanWhatTheySay) {
  using namespace test;
  const Route ipv6 = ipv6_route();
  const std::pair<char, std::string> frames[] = {{'t', frame({}, tcp({}, {"S"}))},  // 10.0.0.1:40000 to 192.0.2.1:80
                                                 {'u', udp_frame("", to_port(8))},
                                                 {'6', udp_frame("", ipv6)},
                                                 {'p', frame({}, icmp({}, 8, 0, ""))},
                                                 {'P', frame(ipv6, icmp(ipv6, 128, 0, ""))},
                                                 {'f', fragments({}, udp({}, "0123456789abcdef"), 8)[1]},
                                                 {'a', std::string(12, '\0') + hex("0806")}};
  const std::pair<const char*, const char*> cases[] = {
      {"", ""},
      {"allow", "tu6pPf"},
      {"permit ip from any to *", "tu6pPf"},
      {"allow ipv6", "6P"},
      {"drop ipv4 proto 17", "uf"},
      {"allow tcp from 10.0.0.0/8 to any port 80,443,8000-8080", "t"},
      {"PASS\tTCP , Udp  TO 192.0.2.77/24 PORT { 7 - 9, http };", "tu"},
      {"block from 0.0.0.0/0", "tupf"},
      {"deny udp from any port 40000 to 2001:db8::/32", "6"},
      {"deny from 10.0.0.1 port 80", ""},
      {"deny sport 1024:65535 dport 0-8", "u"},
      {"reject to 192.0.2.1, 2001:DB8:1::2 port 80", "t6"},
      {"reject to 2001:db8:1::3", ""},
      {"accept icmp", "p"},
      {"accept icmp type 8", "p"},
      {"accept icmp type 0,3", ""},
      {"accept icmpv6 type echo-request", "P"}};
  for (const auto& [rule, wanted] : cases) {
    std::string matched;
    for (const auto& [name, bytes] : frames) matched.append(deciding_line(rule, bytes), name);
    EXPECT_EQ(matched, wanted) << rule;
  }
}

TEST(FirewallFile, IsReadAsPeopleSaveIt) {
  const std::string text =
      "\xef\xbb\xbf# rules\r\n\r\ndrop udp port 1 # see C:\\\r\nallow udp \\\r\n  # web\r\n  port 80, \\ # and\r\n"
      "\t443\r\nDefault Reject\r\ndrop\xc2\xa0udp";
  EXPECT_EQ(deciding_line(text, test::udp_frame("", test::to_port(1))), 3U);
  EXPECT_EQ(deciding_line(text, test::udp_frame("", test::to_port(443))), 4U);
  EXPECT_EQ(deciding_line(text, test::udp_frame("", test::to_port(444))), 9U);
  EXPECT_EQ(ClassifierView{span_of(compile(parse_policy(text, "rules")))}.default_action(), Action::reject);
  EXPECT_EQ(parse_policy("allow tcp", "rules").default_action, Action::drop);
}

TEST(FirewallFile, NamesTheLineAndTheCauseOfAMistake) {
  const std::pair<std::string, std::string> cases[] = {{"alow tcp", "'alow' is not an action"},
                                                       {"allow tpc", "'tpc' is not a protocol"},
                                                       {"allow \x1b", "'\\x1b' is not a protocol"},
                                                       {"allow from 10.0.0", "'10.0.0' is not an address"},
                                                       {"allow from 10.0.0.0/33", "'33' is not a number from 0 to 32"},
                                                       {"allow tcp to", "a value must follow 'to'"},
                                                       {"allow port 65536", "'65536' is not a number from 0 to 65535"},
                                                       {"allow port 90-80", "the range 90-80 runs backwards"},
                                                       {"allow port 80 443", "'443' is out of place"},
                                                       {"allow tcp to [] port 80", "a list is empty"},
                                                       {"allow tcp from { } port 80", "a list is empty"},
                                                       {"allow port 80,", "the list '80,' has a comma too many"},
                                                       {"allow port 80 port 81", "the destination port is given twice"},
                                                       {"allow icmp port 80", "only tcp, udp and sctp have ports"},
                                                       {"allow tcp type 8", "a type needs either icmp or icmpv6"},
                                                       {"allow from 10.0.0.1 to ::1", "no packet can match"},
                                                       {"allow icmp to ::1", "icmp is for IPv4"},
                                                       {"default", "write default allow"},
                                                       {"default allow", "edge.rules:1 has set the default already"}};
  for (const auto& [line, cause] : cases) {
    try {
      parse_policy("default drop\n" + line, "edge.rules");
      ADD_FAILURE() << line;
    } catch (const Error& error) {
      EXPECT_TRUE(std::string{error.what()}.starts_with("edge.rules:2: " + cause)) << error.what();
    }
  }
  EXPECT_THROW(read_policy({"no/such/file"}), Error);
}

}  // namespace
}  // namespace baleen::firewall
