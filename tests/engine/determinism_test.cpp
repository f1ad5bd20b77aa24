#include <deque>

#include "engine/same_result.hpp"
#include "support/mixed_traffic.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Determinism);

constexpr u32 flow_count = 160;

// The reference is always one lane of the CPU.
void expect_one_result(u64 seed, Options options) {
  const std::string capture = pcap(mixed_traffic(seed, flow_count));
  options.output.eve.front().packet = true;
  options.set_lanes(1);
  Options plain = options;
  plain.engine.backend = BackendChoice::cpu;
  const Inspection reference = inspect(mixed_rules(), capture, plain);
  for (u32 sid = 1; sid <= mixed_rule_count; ++sid) EXPECT_GT(reference.count(sid), 0U) << "sid " << sid;
  for (const Counter counter : {Counter::stream_gap, Counter::datagram_incomplete, Counter::flow_passed})
    EXPECT_GT(reference.counts[counter], 0U) << describe(counter);

  const struct {
    const char* name;
    u32 lanes;
    u32 batch_size;
    u32 seats = 1;
  } variants[] = {
      {"1 lane", 1, 0},  {"2 lanes, 4 KiB", 2, 4 * kib}, {"5 lanes, 64 KiB", 5, 64 * kib},
      {"5 lanes", 5, 0}, {"one card as two", 1, 0, 2},   {"one card as three, 32 KiB", 2, 32 * kib, 3},
  };
  for (const auto& variant : variants) {
    Options varied = options;
    varied.set_lanes(variant.lanes);
    varied.engine.gpus.resize(variant.seats);
    varied.engine.batch_size = variant.batch_size;
    expect_same(inspect(mixed_rules(), capture, varied), reference, variant.name);
  }

  options.alter_plan = [](Plan& plan) { plan.longest_run = 3; };
  expect_same(inspect(mixed_rules(), capture, options), reference, "short runs");

  options.alter_plan = [](Plan& plan) {
    plan.usual_piece_size = 16 * kib;
    plan.piece_size = 32 * kib;
  };
  const Inspection grown = inspect(mixed_rules(), capture, options);
  expect_same(grown, reference, "pieces of two sizes");
  EXPECT_LT(grown.slices, capture.size() / (20 * kib));

  options.alter_plan = [](Plan& plan) { plan.lane_arena = 3 * mib / 2; };
  const Inspection split = inspect(mixed_rules(), capture, options);
  expect_same(split, reference, "a small arena");
  EXPECT_GT(split.slices, reference.slices);
}

TEST_P(Determinism, Passive) { expect_one_result(1, options); }

TEST_P(Determinism, Inline) {
  options.make_inline();
  expect_one_result(2, options);
}

TEST_P(Determinism, MidstreamWithAShallowDepth) {
  options.engine.flow.midstream = true;
  options.engine.flow.stream_depth = 30'000;
  expect_one_result(3, options);
}

// On the CPU, the lane that has the flow borrows the cores of the others.
TEST_P(Determinism, OneFlowAmongManyLanes) {
  const std::string capture = pcap(conversation({"hello", Random{5}.text(900'000)}));
  const std::string rules = rule(1, "alert tcp-pkt", R"(content:"abc";)") + rule(2, "alert tcp", R"(content:"pona";)");
  options.set_lanes(1);
  const Inspection reference = inspect(rules, capture, options);
  EXPECT_GT(reference.alerts.size(), 100);
  options.set_lanes(4);
  expect_same(inspect(rules, capture, options), reference, "4 lanes");
}

// Large batches end the idle flows along with their packets, and small ones in a pass of their own.
TEST_P(Determinism, FlowsThatTimeOutAmongPackets) {
  Traffic traffic;
  for (u16 port = 1024; port < 2024; ++port) {
    Connection{traffic, {.source_port = port}}.open().send(from_client, "needle");
    traffic.add(udp_frame("x", {.source_port = static_cast<u16>(port % 400 + 1)}));
    traffic.wait(2);
  }
  const std::string rules = rule(1, "alert tcp-stream", R"(content:"needle";)");
  options.set_lanes(1);
  for (const bool logs_flows : {false, true}) {
    options.output.eve.front().flows = logs_flows;
    options.engine.batch_size = 4 * kib;
    const Inspection reference = run(rules, traffic);
    EXPECT_EQ(reference.count(1), 1000);
    options.engine.batch_size = 64 * kib;
    const Inspection seen = run(rules, traffic);
    expect_same(seen, reference, "64 KiB");
  }
}

BALEEN_ENGINE_SUITE(MemoryPressure);

// Connections that stay open with unfinished data, and then one that alerts.
Traffic crowd(u32 connections) {
  Traffic traffic;
  for (u32 i = 0; i < connections; ++i) {
    Connection{traffic, {.source_port = static_cast<u16>(1024 + i)}}.open().send(from_client, std::string(1000, 'x'));
    if (i % 10 == 0) traffic.wait(1);
  }
  Connection{traffic}.open().send(from_client, "needle").close();
  return traffic;
}

TEST_P(MemoryPressure, EvictsFlowsAndGoesOn) {
  const struct {
    const char* name;
    void (*shrink)(Plan&);
  } cases[] = {
      {"flow table", [](Plan& plan) { plan.flows = 128; }},
      {"stream store", [](Plan& plan) { plan.stream_store = 256 * kib; }},
  };
  const Traffic traffic = crowd(400);
  for (const auto& c : cases) {
    options.alter_plan = c.shrink;
    const Inspection seen =
        run(rule(1, "alert tcp", R"(content:"needle";)") + rule(2, "alert tcp", R"(content:"xxx";)"), traffic);
    EXPECT_EQ(seen.counts[Counter::packets], traffic.frames.size()) << c.name;
    EXPECT_GT(seen.counts[Counter::flow_evicted], 0U) << c.name;
    EXPECT_EQ(seen.count(1), 1U) << c.name;
    EXPECT_EQ(seen.count(2), 400U) << c.name << ": what an evicted flow holds is still inspected";
  }
}

// Each handshake waits for its answer while other flows are evicted.
TEST_P(MemoryPressure, SparesHandshakesThatAreUnderWay) {
  constexpr u16 connections = 600;
  Traffic traffic;
  std::deque<Connection> opening;
  for (u16 port = 0; port < connections + 3; ++port) {
    opening.emplace_back(traffic, Route{.source_port = static_cast<u16>(1024 + port)}).add_segment(from_client, {"S"});
    if (port < 3) continue;
    opening.front().add_segment(from_server, {"SA", 0, 1});
    opening.front().send(from_client, "needle");
    opening.pop_front();
    if (port % 8 == 0) traffic.now_us += 200'000;
  }
  options.alter_plan = [](Plan& plan) { plan.flows = 256; };
  const Inspection seen = run(rule(1, "alert tcp-stream", R"(flow:established; content:"needle";)"), traffic);
  EXPECT_GT(seen.counts[Counter::flow_evicted], connections / 2);
  EXPECT_EQ(seen.count(1), connections);
}

TEST_P(MemoryPressure, AFloodGivesWayBeforeAnIdleSession) {
  const struct {
    const char* name;
    void (*shrink)(Plan&);
    void (*flood)(Connection&);
  } cases[] = {
      {"half-open", [](Plan& plan) { plan.flows = 256; }, [](Connection& own) { own.add_segment(from_client, {"S"}); }},
      {"holes", [](Plan& plan) { plan.stream_store = 256 * kib; },
       [](Connection& own) { own.open().add_segment(from_client, {"A", 9, 1}, std::string(1400, 'x')); }},
  };
  for (const auto& c : cases) {
    Traffic traffic;
    Connection idle{traffic};
    idle.open().send(from_client, "GET /nee");
    traffic.wait(300);
    for (u16 port = 1024; port < 3024; ++port) {
      Connection own{traffic, {.source_port = port}};
      c.flood(own);
    }
    idle.send(from_client, "dle HTTP/1.0\r\n\r\n").close();
    options.alter_plan = c.shrink;
    const Inspection seen = run(rule(1, "alert http", R"(http.uri; content:"/needle";)"), traffic);
    EXPECT_GT(seen.counts[Counter::flow_evicted], 1500U) << c.name;
    EXPECT_EQ(seen.count(1), 1U) << c.name;
  }
}

TEST_P(MemoryPressure, EvictsOnlyAPartWhenTimeTellsNothing) {
  Traffic traffic;
  for (u16 port = 1; port <= 260; ++port) traffic.add(udp_frame("x", {.source_port = port}));
  for (TimedFrame& frame : traffic.frames) frame.time_us = &frame < &traffic.frames[100] ? Traffic::start_us : 0;
  options.alter_plan = [](Plan& plan) { plan.flows = 256; };
  const u64 evicted = run(rule(1, "alert udp", R"(content:"y";)"), traffic).counts[Counter::flow_evicted];
  EXPECT_GT(evicted, 0);
  EXPECT_LT(evicted, 130);
}

TEST_P(MemoryPressure, MixedTrafficEndsWhenEverythingIsTiny) {
  const Traffic traffic = mixed_traffic(4, 48);
  options.alter_plan = [](Plan& plan) {
    plan.lane_arena = 256 * kib;
    plan.flows = 32;
    plan.stream_store = 64 * kib;
    plan.datagrams = 16;
    plan.fragment_store = 8 * kib;
  };
  const Inspection seen = run(mixed_rules(), traffic);
  EXPECT_EQ(seen.counts[Counter::packets], traffic.frames.size());
  EXPECT_GT(seen.counts[Counter::flow_evicted], 0U);
  EXPECT_FALSE(seen.alerts.empty());
}

}  // namespace
}  // namespace baleen::test
