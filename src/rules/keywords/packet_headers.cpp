#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

using Source = HeaderNumber::Source;

void add_packet_test(RuleDraft& draft, StepTest test) {
  draft.step_tests.push_back(test);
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
    const auto number = choose<u32>(value.substr(name_at), {{"ip", 0},
                                                            {"icmp", 1},
                                                            {"igmp", 2},
                                                            {"ipencap", 4},
                                                            {"tcp", 6},
                                                            {"udp", 17},
                                                            {"ipv6", 41},
                                                            {"gre", 47},
                                                            {"esp", 50},
                                                            {"ah", 51},
                                                            {"ipv6-icmp", 58},
                                                            {"ospf", 89},
                                                            {"pim", 103},
                                                            {"vrrp", 112},
                                                            {"sctp", 132}});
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
  add_number({"tos"}, Source::type_of_service, 0xff);
  add_number({"id"}, Source::identification, 0xffff);
  add_number({"fragoffset"}, Source::fragment_offset, 0xffff);
  add_number({"seq", "tcp.seq"}, Source::tcp_sequence, max_u32);
  add_number({"ack", "tcp.ack"}, Source::tcp_acknowledgement, max_u32);
  add_number({"window", "tcp.window"}, Source::tcp_window, 0xffff);
  add_number({"tcp.mss"}, Source::tcp_segment_size, 0xffff);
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
  table.add("ipopts", compile_ip_option);
  table.add_flag("sameip", [](RuleDraft& draft) { add_packet_test(draft, SameAddress{}); });
}

}  // namespace baleen
