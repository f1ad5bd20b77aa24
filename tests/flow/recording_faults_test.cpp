#include "decode/checksum.hpp"
#include "engine_test.hpp"

// What a capture can get wrong about traffic that was itself sound.
namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(RecordingFaults);

constexpr u32 ip_at = 14;
constexpr u32 tcp_at = ip_at + 20;
const std::string uri_rule = rule(1, "alert http", R"(http.uri; content:"/needle";)");

Traffic visit(const Route& route = {}) { return conversation({http_get("/needle"), http_ok("")}, route); }

TEST_P(RecordingFaults, OffloadedChecksumsAreToldFromCorruptOnes) {
  const auto with_checksums = [](bool with_size, u32 error) {
    Traffic traffic = visit();
    for (TimedFrame& frame : traffic.frames) {
      const std::string pseudo_header =
          frame.bytes.substr(ip_at + 12, 8) + hex("0006") + big_endian(with_size ? frame.bytes.size() - tcp_at : 0, 2);
      frame.bytes = patched(frame.bytes, tcp_at + 16, big_endian(sum_words(bytes_of(pseudo_header)) ^ error, 2));
    }
    return traffic;
  };
  EXPECT_EQ(run(uri_rule, with_checksums(true, 0)).count(1), 1);
  EXPECT_EQ(run(uri_rule, with_checksums(false, 0)).count(1), 1);
  EXPECT_EQ(run(uri_rule, with_checksums(true, 0x100)).count(1), 0);
  options.engine.checksums = ChecksumPolicy::validate;
  EXPECT_EQ(run(uri_rule, with_checksums(true, 0)).count(1), 0);
}

TEST_P(RecordingFaults, AnOffloadedLengthIsTheFrames) {
  options.engine.checksums = ChecksumPolicy::ignore;
  for (const Route& route : {Route{}, ipv6_route()}) {
    Traffic traffic;
    Connection{traffic, route}.open().send(from_client, "start");
    const std::string large = frame(route, tcp(route, {"A", 1006, 5001})) + std::string(70'000, 'x') + "needle";
    traffic.add(patched(large, ip_at + (route.is_ipv6() ? 4 : 2), hex("0000")));
    const Inspection seen = run(rule(1, "alert tcp", R"(flow:established; content:"xneedle";)"), traffic);
    EXPECT_EQ(seen.count(1), 1) << route.source;
    EXPECT_EQ(seen.skipped(), "");
  }
}

TEST_P(RecordingFaults, WhatTheSnapLengthLeavesIsInspected) {
  Traffic traffic;
  Connection{traffic}.open().send(from_client, "needle" + std::string(994, 'x')).send(from_client, "thread").close();
  traffic.add(udp_frame("needle" + std::string(106, 'x')));
  std::string file = pcap({});
  for (const TimedFrame& frame : traffic.frames) {
    const std::string kept = frame.bytes.substr(0, tcp_at + 120 - (&frame == &traffic.frames.back() ? 100 : 0));
    file += pcap({{{kept, frame.time_us}}}).substr(24).replace(12, 4, little_endian(frame.bytes.size(), 4));
  }
  const std::string rules =
      rule(1, "alert tcp-stream", R"(content:"needle";)") + rule(2, "alert tcp-stream", R"(content:"thread";)") +
      rule(3, "alert tcp", R"(content:"xthread";)") + rule(4, "alert udp", R"(content:"needle";)");
  const Inspection seen = inspect(rules, file, options);
  for (const u32 sid : {1, 2, 4}) EXPECT_EQ(seen.count(sid), 1) << sid;
  EXPECT_EQ(seen.count(3), 0) << "nothing matches across what is missing";
  EXPECT_EQ(seen.skipped(), "snapped=1000 stream_gap=900");
}

TEST_P(RecordingFaults, ASynAckMayBeStoredBeforeItsSyn) {
  Traffic traffic = visit();
  std::swap(traffic.frames[0].bytes, traffic.frames[1].bytes);
  const Inspection seen = run(uri_rule, traffic);
  ASSERT_EQ(seen.count(1), 1);
  EXPECT_EQ(seen.alerts[0].client_port, 40000);

  traffic.frames[0].time_us -= 100'000'000;
  EXPECT_EQ(run(uri_rule, traffic).count(1), 0) << "not once it has timed out";
}

TEST_P(RecordingFaults, AnAnswerStampedYearsEarlyKeepsItsFlow) {
  Traffic traffic = diagram({"open", "> A 1 1 needle"});
  traffic.frames[1].time_us /= 2;
  EXPECT_EQ(run(rule(1, "alert tcp", R"(flow:established; content:"needle";)"), traffic).summary(), "1@end");
}

}  // namespace
}  // namespace baleen::test
