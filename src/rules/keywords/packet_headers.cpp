#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

using Source = HeaderNumber::Source;

void add_packet_test(RuleDraft& draft, StepTest test) {
  draft.step_tests.push_back(std::move(test));
  draft.rule.on_payload = true;
}

// The letters' places are their bits' places, lowest first.
u64 parse_bits(std::string_view letters, std::string_view alphabet) {
  u64 bits = 0;
  for (char letter : lowered(letters)) {
    if (letter == '1') letter = 'c';
    if (letter == '2') letter = 'e';
    if (letter == '0' || letter == ' ') continue;
    if (alphabet.find(letter) == std::string_view::npos) refuse("'{}' is not one of the flags {}", letter, alphabet);
    bits |= u64{1} << alphabet.find(letter);
  }
  return bits;
}

// Exactly these bits, or with + all of them, with * any of them, and with ! not all of them.
Range parse_bit_test(std::string_view value, std::string_view alphabet) {
  const std::vector<std::string_view> parts = split(unquoted(value), ',');
  std::string letters{parts[0]};
  const size_t at = letters.find_first_of("+*!");
  const char modifier = at == std::string::npos ? '=' : letters[at];
  if (at != std::string::npos) letters.erase(at, 1);
  if (letters.empty() || parts.size() > 2) refuse("it takes flags, and then the flags to ignore");
  const u64 bits = parse_bits(letters, alphabet);
  const u64 heeded = parts.size() == 2 ? ~parse_bits(parts[1], alphabet) : max_u64;
  if (modifier == '*') return {0, 0, bits & heeded, true};
  return {bits, bits, modifier == '=' ? heeded : bits & heeded, modifier == '!'};
}

void compile_ip_protocol(RuleDraft& draft, std::string_view value) {
  const size_t name_at = std::min(value.find_first_not_of("!<> "), value.size());
  std::string text{value};
  if (name_at < value.size() && !is_digit(static_cast<u8>(value[name_at]))) {
    const auto number = choose<u32>(
        value.substr(name_at),
        {{"ip", 0},         {"icmp", 1},   {"igmp", 2},   {"ggp", 3},    {"ipencap", 4},     {"tcp", 6},
         {"egp", 8},        {"igp", 9},    {"udp", 17},   {"ipv6", 41},  {"ipv6-route", 43}, {"ipv6-frag", 44},
         {"rsvp", 46},      {"gre", 47},   {"esp", 50},   {"ah", 51},    {"ipv6-icmp", 58},  {"ipv6-nonxt", 59},
         {"ipv6-opts", 60}, {"eigrp", 88}, {"ospf", 89},  {"ipip", 94},  {"etherip", 97},    {"pim", 103},
         {"ipcomp", 108},   {"vrrp", 112}, {"l2tp", 115}, {"sctp", 132}, {"udplite", 136}});
    text = fmt::format("{}{}", value.substr(0, name_at), number);
  }
  draft.step_tests.emplace_back(HeaderNumber{Source::protocol, parse_range(text, 0xff)});
}

// "Not this size" is said of packets that have a payload.
void compile_payload_size(RuleDraft& draft, std::string_view value) {
  const Range allowed = parse_range(value, 0xffff);
  add_packet_test(draft, HeaderNumber{Source::payload_size, allowed});
  if (allowed.negated && allowed.low == allowed.high) add_packet_test(draft, HeaderNumber{Source::payload_size, {1}});
}

void compile_vlan_id(RuleDraft& draft, std::string_view value) {
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() > 2) refuse("it takes a range, and then a layer, 'any' or 'all'");
  VlanId test{parse_range(parts[0], 0xfff)};
  const std::string layer = parts.size() == 2 ? lowered(parts[1]) : "any";
  if (layer == "all") {
    test.layer = VlanId::all;
  } else if (layer != "any") {
    test.layer = static_cast<i32>(parse_signed(layer, -i64{most_vlans}, most_vlans - 1));
  }
  add_packet_test(draft, test);
}

void compile_ip_option(RuleDraft& draft, std::string_view value) {
  add_packet_test(draft, IpOption{choose<u16>(value, {{"eol", 0},
                                                      {"nop", 1},
                                                      {"rr", 7},
                                                      {"ts", 68},
                                                      {"sec", 130},
                                                      {"lsrr", 131},
                                                      {"esec", 133},
                                                      {"cipso", 134},
                                                      {"satid", 136},
                                                      {"ssrr", 137},
                                                      {"rtralt", 148},
                                                      {"any", IpOption::any}})});
}

void compile_remote_call(RuleDraft& draft, std::string_view value) {
  std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() > 3) refuse("it takes a program, and then a version and a procedure or * for any");
  parts.resize(3, "*");
  const auto exactly = [](std::string_view text) {
    return Range{parse_unsigned(text, max_u32), parse_unsigned(text, max_u32)};
  };
  const auto or_any = [&](std::string_view text) { return text == "*" ? Range{} : exactly(text); };
  add_packet_test(draft, RemoteCall{exactly(parts[0]), or_any(parts[1]), or_any(parts[2])});
}

void compile_type_of_service(RuleDraft& draft, std::string_view value) {
  std::string text = lowered(value);
  const size_t at = text.find_first_not_of("! ");
  if (at != std::string::npos && text[at] == 'x') text.insert(at, "0");
  add_packet_test(draft, HeaderNumber{Source::type_of_service, parse_range(text, 0xff)});
}

}  // namespace

void add_packet_header_keywords(KeywordTable& table) {
  const auto add_number = [&](std::initializer_list<std::string_view> names, Source source, u64 highest) {
    for (const std::string_view name : names) {
      table.add(name, [source, highest](RuleDraft& draft, std::string_view value) {
        add_packet_test(draft, HeaderNumber{source, parse_range(value, highest)});
      });
    }
  };
  table.add("dsize", compile_payload_size);
  table.add("vlan.id", compile_vlan_id);
  add_number({"ttl"}, Source::hop_limit, 0xff);
  table.add("tos", compile_type_of_service);
  add_number({"id"}, Source::identification, 0xffff);
  add_number({"fragoffset"}, Source::fragment_offset, 0xffff);
  add_number({"seq", "tcp.seq"}, Source::tcp_sequence, max_u32);
  add_number({"ack", "tcp.ack"}, Source::tcp_acknowledgement, max_u32);
  add_number({"window", "tcp.window"}, Source::tcp_window, 0xffff);
  add_number({"tcp.mss"}, Source::tcp_segment_size, 0xffff);
  add_number({"tcp.wscale"}, Source::tcp_window_scale, 0xff);
  add_number({"icmpv6.mtu"}, Source::icmpv6_mtu, max_u32);
  add_number({"itype"}, Source::icmp_type, 0xff);
  add_number({"icode"}, Source::icmp_code, 0xff);
  add_number({"icmp_id"}, Source::icmp_identifier, 0xffff);
  add_number({"icmp_seq"}, Source::icmp_sequence, 0xffff);
  add_number({"vlan.layers"}, Source::vlan_count, most_vlans);
  for (const std::string_view name : {"flags", "tcp.flags"}) {
    table.add(name, [](RuleDraft& draft, std::string_view value) {
      add_packet_test(draft, HeaderNumber{Source::tcp_flags, parse_bit_test(value, "fsrpauec")});
    });
  }
  table.add("fragbits", [](RuleDraft& draft, std::string_view value) {
    add_packet_test(draft, HeaderNumber{Source::fragment_bits, parse_bit_test(value, "mdr")});
  });
  table.add("ip_proto", compile_ip_protocol);
  table.add("l3_proto", [](RuleDraft& draft, std::string_view value) {
    draft.ip_version = choose<u8>(value, {{"ipv4", 4}, {"ip4", 4}, {"ipv6", 6}, {"ip6", 6}});
  });
  table.add("rpc", compile_remote_call);
  table.add("ipopts", compile_ip_option);
  table.add_flag("sameip", [](RuleDraft& draft) { add_packet_test(draft, SameAddress{}); });
}

}  // namespace baleen
