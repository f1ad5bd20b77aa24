#include "engine/live/rejection.hpp"

#include <gmock/gmock.h>

#include "capture/ports/ring_slot.hpp"
#include "support/frames.hpp"

namespace baleen::test {
namespace {

std::vector<std::string> refusals_of(const std::string& frame, Rejection rejection, bool is_blocked = true) {
  std::vector<Refusal> refusals;
  add_refusals({.record = {bytes_of(frame), 0, static_cast<u32>(frame.size()), ethernet_link},
                .is_blocked = is_blocked,
                .rejection = rejection},
               refusals);
  std::vector<std::string> frames;
  frames.reserve(refusals.size());
  for (const Refusal& refusal : refusals) frames.emplace_back(refusal.frame.begin(), refusal.frame.end());
  return frames;
}

TEST(Refusals, EachEndGetsAResetThatItWillTake) {
  for (const Route& route : {Route{}, ipv6_route(), Route{.vlans = {7}}}) {
    const auto reset = [](const Route& way, u32 sequence, u32 acknowledgement) {
      return testing::EndsWith(tcp(way, {"RA", sequence, acknowledgement, 0}).bytes);
    };
    const std::string segment = frame(route, tcp(route, {"A", 100, 500}, "abc"));
    EXPECT_THAT(refusals_of(segment, Rejection::both),
                testing::ElementsAre(reset(route.reversed(), 500, 103), reset(route, 100, 500)));
    EXPECT_THAT(refusals_of(segment, Rejection::destination, false), testing::ElementsAre(reset(route, 103, 500)));
    EXPECT_THAT(refusals_of(frame(route, tcp(route, {"S", 100})), Rejection::source),
                testing::ElementsAre(reset(route.reversed(), 0, 101)));
  }
}

TEST(Refusals, ADatagramGetsAnErrorThatQuotesIt) {
  const std::string datagram = udp_frame("abc");
  const std::vector<std::string> frames = refusals_of(datagram, Rejection::both);
  ASSERT_EQ(frames.size(), 1U);
  EXPECT_EQ(frames[0].substr(34, 2), hex("030a"));
  EXPECT_EQ(frames[0].substr(42), datagram.substr(14, 28));
}

TEST(Refusals, NothingAnswersAnAnswerOrABroadcast) {
  const Route route;
  for (const std::string& unanswered : {frame(route, tcp(route, {"R"})), frame(route, icmp(route, 3, 10, "")),
                                        udp_frame("abc", {.destination = "255.255.255.255"}), std::string(20, '\0')})
    EXPECT_THAT(refusals_of(unanswered, Rejection::both), testing::IsEmpty());
}

}  // namespace
}  // namespace baleen::test
