#include <gtest/gtest.h>
#include <pcap/pcap.h>

#include <algorithm>

#include "base/error.hpp"
#include "modules/filter/expression.hpp"
#include "modules/filter/host_names.hpp"
#include "modules/filter/pcap_compiler.hpp"
#include "support/filter_samples.hpp"
#include "support/frames.hpp"
#include "support/random.hpp"

namespace baleen::filter {
namespace {

using namespace test;

Choice choice_of(const Expression& expression, u16 link_type, const std::string& frame) {
  return expression.view().run(link_type, bytes_of(frame), static_cast<u32>(frame.size()));
}

TEST(FilterExpression, AgreesWithLibpcapOnDamagedFrames) {
  const Route ipv6 = ipv6_route();
  const Route extended{ipv6.source, ipv6.destination, 53, 53, {}, {0, 60, 60}};
  const Route tagged{.vlans = {7}, .ipv4_options = hex("01010100")};
  const std::string frames[] = {frame({}, tcp({}, {"S"})),          frame({}, tcp({}, {"PA"}, "GET / HTTP/1.1")),
                                frame(ipv6, tcp(ipv6, {"A"}, "x")), frame({}, icmp({}, 8, 0, "ping")),
                                udp_frame("abc", to_port(53)),      udp_frame("abc", extended),
                                udp_frame("abc", tagged),           fragments({}, udp({}, "0123456789"), 8)[1]};
  Random random{1};
  for (const char* text : filter_samples) {
    const Expression expression{text, usual_link_types().first(1)};
    u32 taken = 0;
    for (u32 i = 0; i < 1000; ++i) {
      std::string bytes = frames[i % std::size(frames)];
      const auto wire_size = static_cast<u32>(bytes.size());
      for (u32 n = random.below(4); n > 0; --n) bytes[random.below(wire_size)] = static_cast<char>(random.below(256));
      std::ranges::replace(bytes, authentication_header, char{52});
      if (random.one_in(3)) bytes.resize(random.below(wire_size));
      const Bytes cut = bytes_of(bytes);
      const bool wanted = libpcap_takes(text, cut, wire_size);
      ASSERT_EQ(expression.view().run(1, cut, wire_size), wanted ? Choice::takes : Choice::leaves) << text << ' ' << i;
      taken += wanted ? 1 : 0;
    }
    EXPECT_TRUE(taken > 0 && taken < 1000) << text;
  }
}

TEST(FilterExpression, EndsAProgramThatLoops) {
  const std::vector<u64> program{Instruction{BPF_JMP | BPF_JA, 0, 0, max_u32}.packed()};
  EXPECT_FALSE(Interpreter(bytes_of("frame"), 5).takes(span_of(program)));
}

TEST(FilterExpression, HasAProgramForEachLinkType) {
  const std::string ipv4 = udp_frame("").substr(14);
  const std::string ipv6 = udp_frame("", ipv6_route()).substr(14);
  const Expression udp{"udp port 80"};
  const std::pair<u16, std::string> cases[] = {{101, ipv4},
                                               {229, ipv6},
                                               {0, hex("02000000") + ipv4},
                                               {0, hex("00000002") + ipv4},
                                               {0, hex("1e000000") + ipv6},
                                               {0, hex("00000018") + ipv6},
                                               {108, hex("00000002") + ipv4},
                                               {113, std::string(14, '\0') + hex("86dd") + ipv6},
                                               {276, hex("0800") + std::string(18, '\0') + ipv4}};
  for (const auto& [type, bytes] : cases) {
    EXPECT_EQ(choice_of(udp, type, bytes), Choice::takes) << type;
    EXPECT_EQ(choice_of(udp, 1, bytes), Choice::leaves) << type;
    EXPECT_EQ(udp.refusal(type), "");
  }
  EXPECT_EQ(udp.image()[1 + 101], udp.image()[1 + 12]);
  EXPECT_EQ(choice_of(udp, 60000, ipv4), Choice::no_program);
  EXPECT_EQ(udp.refusal(60000), "filters are not compiled for link type 60000");

  const Expression ether{"ether host 2:0:0:0:0:1"};
  EXPECT_EQ(choice_of(ether, 101, ipv4), Choice::no_program);
  EXPECT_NE(ether.refusal(101).find("ethernet addresses"), std::string::npos);
  EXPECT_EQ(choice_of(Expression{" "}, 60000, ""), Choice::takes);
}

TEST(FilterExpression, GivesLibpcapsReason) {
  try {
    const Expression expression{"tcp port 70000"};
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "the filter 'tcp port 70000' is invalid: illegal port number 70000 > 65535");
  }
}

TEST(FilterExpression, LooksEachHostUpOnce) {
  u32 lookups = 0;
  const HostLookup look_up = [&](const std::string& name) {
    ++lookups;
    return name == "a.test" ? std::vector<std::string>{"192.0.2.1", "::1"} : std::vector<std::string>{};
  };
  const std::pair<const char*, const char*> cases[] = {
      {"src a.test or dst a.test", "src (192.0.2.1 or ::1) or dst (192.0.2.1 or ::1)"},
      {"ip src or dst host 10.0.0.1 or not a.test", "ip src or dst host 10.0.0.1 or not (192.0.2.1)"},
      {"ip6 host (::2||\\a.test)&&tcp port ftp or http", "ip6 host (::2||(::1))&&tcp port ftp or http"},
      {"port 22 or (host a.test) or http", "port 22 or (host (192.0.2.1 or ::1)) or http"},
      {"ether host b or ip and host a.test and len > 9", "ether host b or ip and host (192.0.2.1 or ::1) and len > 9"}};
  for (const auto& [text, wanted] : cases) {
    lookups = 0;
    EXPECT_EQ(with_host_addresses(text, look_up), wanted);
    EXPECT_EQ(lookups, 1U) << text;
  }
  EXPECT_EQ(choice_of(Expression{cases[0].second}, 1, udp_frame("")), Choice::takes);
  EXPECT_THROW(with_host_addresses("host b.test", look_up), Error);
}

}  // namespace
}  // namespace baleen::filter
