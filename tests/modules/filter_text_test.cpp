#include <gtest/gtest.h>

#include <algorithm>

#include "decode/decoded.hpp"
#include "modules/filter/hierarchy.hpp"
#include "modules/filter/packet_line.hpp"
#include "modules/filter/protocol_path.hpp"
#include "support/frames.hpp"
#include "support/random.hpp"

namespace baleen::filter {
namespace {

using namespace test;

Packet captured(const std::string& frame, u32 size = max_u32) {
  return decoded({bytes_of(frame).first(size), 1'000'123, static_cast<u32>(frame.size()), link_type::ethernet});
}

std::string ethernet_frame(std::string_view digits) { return hex("ffffffffffff 020000000001") + hex(digits); }

std::string arp_frame(const std::string& operation) {
  return ethernet_frame("0806 0001 0800 06 04" + operation + "020000000001 0a000001 000000000000 0a000002");
}

TEST(PacketLine, ReadsLikeTcpdumps) {
  const Route ipv6 = ipv6_route();
  const std::pair<std::string, std::string> cases[] = {
      {frame({}, tcp({}, {"S", 5})), "IP 10.0.0.1.40000 > 192.0.2.1.80: Flags [S], seq 5, win 65535, length 0"},
      {frame({}, tcp({}, {"PA", 5, 9, 100}, "\n\x1b")),
       "IP 10.0.0.1.40000 > 192.0.2.1.80: Flags [P.], seq 5:7, ack 9, win 100, length 2"},
      {udp_frame("abc", ipv6), "IP6 2001:db8::1.40000 > 2001:db8:1::2.80: UDP, length 3"},
      {frame({.vlans = {7}}, icmp({}, 8, 0, "x")),
       "vlan 7, IP 10.0.0.1 > 192.0.2.1: ICMP echo request, id 7, seq 9, length 9"},
      {frame(ipv6, icmp(ipv6, 1, 4, "")), "IP6 2001:db8::1 > 2001:db8:1::2: ICMPv6 unreachable, code 4, length 8"},
      {fragments({}, udp({}, "0123456789"), 8)[1],
       "IP 10.0.0.1 > 192.0.2.1: UDP fragment, id 1, offset 8, more, length 8"},
      {frame({}, {253, "abc"}), "IP 10.0.0.1 > 192.0.2.1: protocol 253, length 3"},
      {frame({}, {6, "abc"}), "IP 10.0.0.1 > 192.0.2.1: TCP, length 3 [malformed or cut]"},
      {arp_frame("0001"), "ARP, Request who-has 10.0.0.2 tell 10.0.0.1, length 28"},
      {arp_frame("0002"), "ARP, Reply 10.0.0.1 is-at 02:00:00:00:00:01, length 28"},
      {ethernet_frame("9000 00"), "02:00:00:00:00:01 > ff:ff:ff:ff:ff:ff: ethertype 0x9000, length 1"},
      {"abc", "Ethernet, length 3 [malformed or cut]"}};
  for (const auto& [bytes, wanted] : cases) {
    std::string line;
    append_packet_line(captured(bytes), line);
    EXPECT_EQ(line.substr(6), "01.000123 " + wanted + "\n");  // the hour and the minute are local
  }

  Random random{1};
  for (u32 i = 0; i < 3000; ++i) {
    std::string bytes = cases[i % std::size(cases)].first;
    bytes[random.below(bytes.size())] = static_cast<char>(random.below(256));
    std::string line;
    append_packet_line(captured(bytes, random.below(2 * bytes.size())), line);
    ASSERT_EQ(std::ranges::count_if(line, [](char letter) { return letter < ' ' || letter > '~'; }), 1) << line;
  }
}

TEST(ProtocolHierarchy, NestsLayersWithTheBusiestFirst) {
  const Route answer = Route{}.reversed();
  const std::pair<std::string, u64> traffic[] = {{frame({}, tcp({}, {"S"})), 30},
                                                 {frame(answer, tcp(answer, {"SA"})), 20},
                                                 {frame({}, {6, "abc"}), 1},
                                                 {fragments({}, udp({}, "0123456789"), 8)[0], 4},
                                                 {udp_frame("", {"::1", "::2", 9, 53, {7}}), 40},
                                                 {arp_frame("0001"), 3},
                                                 {ethernet_frame("0003 424203"), 2}};
  std::vector<PathCount> counts;
  for (const auto& [bytes, packets] : traffic)
    counts.push_back({protocol_path(captured(bytes)), packets, 10 * packets});
  EXPECT_EQ(counts[0].path, counts[1].path);
  EXPECT_EQ(hierarchy_text(span_of(counts)),
            "protocol                               packets   share             bytes\n"
            "Ethernet                                   100  100.0%              1000\n"
            "  IPv4                                      55   55.0%               550\n"
            "    TCP                                     51   51.0%               510\n"
            "      HTTP                                  50   50.0%               500\n"
            "      malformed or cut                       1    1.0%                10\n"
            "    fragment                                 4    4.0%                40\n"
            "      UDP                                    4    4.0%                40\n"
            "  VLAN                                      40   40.0%               400\n"
            "    IPv6                                    40   40.0%               400\n"
            "      UDP                                   40   40.0%               400\n"
            "        DNS                                 40   40.0%               400\n"
            "  ARP                                        3    3.0%                30\n"
            "  LLC                                        2    2.0%                20\n");
}

}  // namespace
}  // namespace baleen::filter
