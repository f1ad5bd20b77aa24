#include <nlohmann/json.hpp>
#include <sstream>

#include "engine_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(TaggedPackets);

std::string tagged_in(const Inspection& seen) {
  std::string numbers;
  std::istringstream lines{seen.eve};
  for (std::string line; std::getline(lines, line);) {
    const auto record = nlohmann::json::parse(line);
    if (record["event_type"] == "packet" && record.contains("packet")) numbers += record["pcap_cnt"].dump() + ' ';
  }
  return numbers;
}

TEST_P(TaggedPackets, FollowTheirAlert) {
  Traffic traffic = traffic_of({udp_frame("x"), udp_frame("go"), udp_frame("x", Route{}.reversed()),
                                udp_frame("x", {"10.0.0.2"}), udp_frame("x", {"10.0.0.1", "192.0.2.2"})});
  traffic.wait(5);
  traffic.add(udp_frame("x"));
  EXPECT_EQ(tagged_in(run(rule(1, "alert udp", "dsize:2; tag:session;"), traffic)), "");
  options.output.eve.front().alert.tagged_packets = true;
  const std::pair<std::string, const char*> cases[] = {
      {"tag:session;", "3 6 "},
      {"tag:session,2,packets; noalert;", "3 "},
      {"tag:session,4,seconds;", "3 "},
      {"tag:session,125,bytes;", "3 "},
      {"tag:host,3,packets,src;", "3 5 "},
      {"tag:host,9,seconds;", "3 4 6 "},
      {"tag:session; flowbits:isset,never;", ""},
  };
  for (const auto& [keywords, tagged] : cases)
    EXPECT_EQ(tagged_in(run(rule(1, "alert udp", "dsize:2;" + keywords), traffic)), tagged) << keywords;
}

}  // namespace
}  // namespace baleen::test
