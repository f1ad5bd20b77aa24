#include "output/community_id.hpp"

#include <gtest/gtest.h>

namespace baleen {
namespace {

Endpoints ipv4_ends(u8 protocol, u32 source, u32 destination, u16 source_port = 0, u16 destination_port = 0) {
  return {.source = {0, source},
          .destination = {0, destination},
          .source_port = source_port,
          .destination_port = destination_port,
          .ip_version = 4,
          .protocol = protocol,
          .has_ports = source_port != 0};
}

// The values are among those published with the specification.
TEST(CommunityId, IsThePublishedOneInBothDirections) {
  const Endpoints web = ipv4_ends(ip_protocol::tcp, 0x80e86e78, 0x4223facc, 34855, 80);
  EXPECT_EQ(community_id(web, {}, 0), "1:LQU9qZlK+B5F3KDmev6m5PMibrg=");
  EXPECT_EQ(community_id(web.reversed(), {}, 0), "1:LQU9qZlK+B5F3KDmev6m5PMibrg=");
  EXPECT_EQ(community_id(web, {}, 1), "1:3V71V58M3Ksw/yuFALMcW0LAHvc=");

  const Endpoints ping = ipv4_ends(ip_protocol::icmp, 0xc0a80059, 0xc0a80001);
  EXPECT_EQ(community_id(ping, IcmpSummary{8, 0}, 0), "1:X0snYXpgwiv9TZtqg64sgzUn6Dk=");
  EXPECT_EQ(community_id(ping.reversed(), IcmpSummary{0, 0}, 0), "1:X0snYXpgwiv9TZtqg64sgzUn6Dk=");
}

}  // namespace
}  // namespace baleen
