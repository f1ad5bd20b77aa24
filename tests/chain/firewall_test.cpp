#include <gmock/gmock.h>

#include "chain/chain_harness.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

class Firewalled : public EngineTest {
 protected:
  // A plus for each frame that leaves, and a minus for each other.
  std::string fates(const std::string& policy, const std::vector<std::string>& frames) const {
    const ScratchFolder folder;
    const Traffic sent = traffic_of(frames);
    const Traffic left =
        run_chain({"firewall", {{"firewall.rules", folder.write("policy", policy)}}}, sent, options).leaving;
    std::string fates;
    for (const TimedFrame& each : sent.frames)
      fates += std::ranges::count(left.frames, each.time_us, &TimedFrame::time_us) != 0 ? '+' : '-';
    return fates;
  }

  const Route query = to_port(53);
};
INSTANTIATE_TEST_SUITE_P(, Firewalled, testing::Values(Backend::cpu, Backend::gpu), backend_name);

TEST_P(Firewalled, AnAnswerPassesOnlyAfterItsQuestion) {
  const Route other{.source_port = 9, .destination_port = 53};
  EXPECT_EQ(fates("allow udp port 53",
                  {udp_frame("q", query), udp_frame("a", query.reversed()), udp_frame("a", other.reversed())}),
            "++-");
}

TEST_P(Firewalled, UnreadableHeadersAreDroppedWhateverElseABatchHolds) {
  const std::string too_deep = udp_frame("x", {.vlans = {1, 2, 3, 4}});
  const std::string no_udp_length = frame({}, {17, std::string(12, '\0')});
  const std::string arp = std::string(12, '\x02') + "\x08\x06" + std::string(28, '\0');
  EXPECT_EQ(fates("default allow", {too_deep, no_udp_length, arp}), "--+");
  EXPECT_EQ(fates("default allow", {too_deep, no_udp_length, arp, fragments({}, udp({}, "in two pieces"), 16)[0]}),
            "--++");
}

TEST_P(Firewalled, NoFirstFragmentOfARefusedDatagramPasses) {
  const std::vector<std::string> allowed = fragments(query, udp(query, "in two pieces"), 16);
  const std::vector<std::string> refused = fragments(to_port(161), udp(to_port(161), "in two pieces"), 16);
  EXPECT_EQ(fates("allow udp port 53", {allowed[0], refused[0], allowed[1], refused[0]}), "+-+-");
  EXPECT_EQ(fates("allow udp port 53", refused), "--");
}

TEST_P(Firewalled, AnErrorPassesOnlyToTheSenderOfWhatItQuotes) {
  const std::string question = udp_frame("q", query);
  const auto error_to = [&](const char* host) {
    const Route route{"198.51.100.1", host};
    return frame(route, icmp(route, 3, 1, question.substr(14)));
  };
  EXPECT_EQ(fates("allow udp port 53", {error_to("10.0.0.1"), question, error_to("10.0.0.1"), error_to("10.9.9.9")}),
            "-++-");
}

}  // namespace
}  // namespace baleen::test
