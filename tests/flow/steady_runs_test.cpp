#include "engine/same_result.hpp"

// Leaping over runs of a long flow must give what walking every packet gives.
namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(SteadyRuns);

// Between them they alert on nearly every chunk and packet, so that any cut or count that is off shows in the log.
std::string telling_rules() {
  return rule(1, "alert tcp", R"(content:"abc";)") + rule(2, "alert tcp-stream", R"(content:"a"; depth:6;)") +
         rule(3, "alert tcp", R"(content:"ab"; content:"cde"; distance:700;)") +
         rule(4, "alert tcp-pkt", R"(flow:established; stream_size:either,>,9000; content:"ba";)") +
         rule(5, "alert http", R"(http.stat_code; content:"200";)") +
         rule(6, "alert http", R"(file.data; content:"ab";)") + rule(7, "alert tls", R"(tls.sni; content:"example";)") +
         rule(8, "alert http", R"(http.uri; content:"/";)");
}

// Mostly sends in order, with delayed acknowledgements and changing windows, and now and then does anything else.
class Transfer {
 public:
  Transfer(Traffic& traffic, const Route& route, Random& random)
      : traffic_{traffic},
        connection_{traffic, route, 0 - random.below(99'000), random.below(99'000)},
        random_{random} {
    const std::string scale = random.one_in(2) ? std::string{"\x03\x03\x02\x01"} : "";
    if (random.one_in(6)) return;
    connection_.add_segment(from_client, {"S", 0, 0, 65535, scale});
    connection_.add_segment(from_server, {"SA", 0, 1, 65535, scale});
  }

  void send(Side side, std::string_view data) {
    const auto peer = static_cast<Side>(1 - side);
    for (const u32 longest = random_.pick({300, 1400}); !data.empty();) {
      const std::string_view segment = data.substr(0, random_.between(1, longest));
      data.remove_prefix(segment.size());
      if (random_.one_in(60)) disturb(side, segment);
      add(side, segment);
      if (random_.one_in(2) || data.empty()) add(peer, "");
    }
  }

 private:
  void add(Side side, std::string_view payload) {
    acknowledged_[side] += random_.pick({random_.below(behind(side) + 1), behind(side), behind(side)});
    const auto window = static_cast<u16>(random_.between(500, 4000));
    connection_.add_segment(side, {"A", next_[side], acknowledged_[side], window, stamp()}, payload);
    next_[side] += payload.size();
  }

  // Now and then it goes back.
  std::string stamp() {
    clock_ += clock_ % 97 == 0 ? 0 - 50U : 1;
    return hex("0101 080a") + big_endian(clock_ += 2, 4) + big_endian(0, 4);
  }

  u32 behind(Side side) const { return next_[1 - side] - acknowledged_[side]; }

  void disturb(Side side, std::string_view bytes) {
    const u32 sequence = next_[side];
    const u32 ack = acknowledged_[side];
    switch (random_.below(12)) {
      case 0:
        return traffic_.wait(random_.pick({300, 300, 599, 600, 601}));
      case 1:
        next_[side] += random_.between(1, 500);
        return;
      case 2:
        return connection_.add_segment(side, {"A", sequence - random_.below(500), ack - random_.below(500)}, bytes);
      case 3:
        return connection_.add_segment(side, {"A!", sequence, ack}, bytes);
      case 4:
        return connection_.add_segment(side, {"A", sequence, ack - random_.below(3000), 60'000});
      case 5:
      case 6:
        return connection_.add_segment(side, {"A", sequence, ack + random_.below(30'000)});
      default:  // whether this is taken depends on the window
        return connection_.add_segment(side, {"A", sequence + random_.below(random_.pick({400, 18'000})), ack}, "abc");
    }
  }

  Traffic& traffic_;
  Connection connection_;
  Random& random_;
  u32 next_[2] = {1, 1};
  u32 acknowledged_[2] = {1, 1};
  u32 clock_ = 0 - 100U;
};

Traffic long_flows(u64 seed) {
  Random random{seed};
  Traffic traffic;
  const auto bulk = [&] { return random.text(random.between(1000, 60'000)); };
  for (u16 i = 0; i < 30; ++i) {
    Transfer transfer{traffic, {.source_port = static_cast<u16>(2000 + i)}, random};
    if (i % 5 == 0) transfer.send(from_client, tls_client_hello("example.org"));
    if (i % 5 == 0) transfer.send(from_server, tls_server_flight(certificate("example.org")));
    for (u32 round = 0; round < 2; ++round) {
      const std::string exchanges[][2] = {
          {tls_application_data(bulk().substr(0, 16'000)), tls_application_data(bulk()) + tls_application_data(bulk())},
          {http_post("/up", bulk()), http_ok(bulk())},
          {http_get("/down"), http_ok_chunked(bulk(), 20'000)},
          {http_get("/ws"), "HTTP/1.1 " + std::string{random.pick({"101", "200"})} + " Fine\r\n\r\n" + bulk()},
          {bulk(), bulk()},
      };
      transfer.send(from_client, exchanges[i % 5][0]);
      transfer.send(from_server, exchanges[i % 5][1]);
    }
  }
  return traffic;
}

void expect_runs_change_nothing(u64 seed, Options options) {
  const Traffic traffic = long_flows(seed);
  const std::string capture = pcap(traffic);
  options.proto.http.request.limit = options.proto.http.response.limit = 3000;
  Options plain = options;
  plain.engine.backend = BackendChoice::cpu;
  const Inspection reference = inspect(telling_rules(), capture, plain);
  EXPECT_EQ(reference.steady_steps, 0);
  EXPECT_GT(reference.alerts.size(), 500);
  for (const u32 length : {1, 4, 16}) {
    options.alter_plan = [=](Plan& plan) { plan.longest_run = length; };
    const Inspection seen = inspect(telling_rules(), capture, options);
    expect_same(seen, reference, "seed " + std::to_string(seed) + ", runs of " + std::to_string(length));
    EXPECT_GT(seen.steady_steps, traffic.frames.size() / 20);
  }
}

TEST_P(SteadyRuns, Passive) { expect_runs_change_nothing(1, options); }

TEST_P(SteadyRuns, Audited) {
  options.output.eve[0].anomalies = {.decode = true, .stream = true};
  expect_runs_change_nothing(5, options);
  const std::string log = run("", long_flows(5)).eve;
  for (const char* event : {"pkt_invalid_timestamp", "overlap_different_data", "est_packet_out_of_window"})
    EXPECT_NE(log.find(event), std::string::npos) << event;
}

TEST_P(SteadyRuns, Inline) {
  options.make_inline();
  expect_runs_change_nothing(2, options);
}

TEST_P(SteadyRuns, PastTheDepth) {
  options.engine.flow.stream_depth = 20'000;
  options.engine.flow.midstream = true;
  options.proto.chunk_size_to_client = 4000;
  expect_runs_change_nothing(3, options);
}

TEST_P(SteadyRuns, WhateverIsDoneWithEncryptedSessions) {
  for (const EncryptionHandling handling : {EncryptionHandling::bypass, EncryptionHandling::full}) {
    options.proto.tls.encryption = handling;
    expect_runs_change_nothing(4, options);
  }
}

// Media in one direction and in both, DNS, pings and ESP, with silences, errors and empty
// payloads.
Traffic long_exchanges_of_datagrams() {
  Random random{5};
  Traffic traffic;
  for (u16 kind = 0; kind < 15; ++kind) {
    const Route route{.source = "10.0.0." + std::to_string(kind + 1),
                      .destination_port = static_cast<u16>(kind % 5 == 0 ? 53 : 7000)};
    for (u32 i = 0; i < 500; ++i) {
      const bool is_answer = kind % 5 != 1 && i > 40U * (kind / 5) && random.one_in(3);
      const Route way = is_answer ? route.reversed() : route;
      const std::string text = random.one_in(20) ? "" : random.text(40);
      const Transport kinds[] = {udp(way, text.empty() ? text : dns_query(random.text(9) + ".test")),
                                 udp(way, text),
                                 udp(way, text),
                                 icmp(way, is_answer ? 0 : 8, 0, text),
                                 {50, "SPI!0001" + text}};
      traffic.add(frame(way, kinds[kind % 5]));
      if (random.one_in(150)) traffic.wait(random.pick({29, 30, 31, 300, 301}));
      if (random.one_in(150))
        traffic.add(frame(way.reversed(), icmp(way.reversed(), 3, 3, traffic.frames.back().bytes.substr(14, 28))));
    }
  }
  return traffic;
}

TEST_P(SteadyRuns, OfDatagramsChangeNothing) {
  const Traffic traffic = long_exchanges_of_datagrams();
  const std::string rules =
      rule(1, "alert ip", R"(content:"ab";)") + rule(2, "alert udp", R"(flow:established; content:"c";)") +
      rule(3, "alert dns", R"(dns.query; content:"a";)") + rule(4, "alert ip", "ip_proto:50; flow:to_client;");
  log_everything(options.output.eve[0]);
  Options plain = options;
  plain.engine.backend = BackendChoice::cpu;
  const Inspection reference = inspect(rules, pcap(traffic), plain);
  for (const u32 sid : {1, 2, 3, 4}) EXPECT_GT(reference.count(sid), 5) << sid;
  for (const u32 length : {1, 4, 16}) {
    options.alter_plan = [=](Plan& plan) { plan.longest_run = length; };
    const Inspection seen = inspect(rules, pcap(traffic), options);
    expect_same(seen, reference, "runs of " + std::to_string(length));
    EXPECT_GT(seen.steady_steps, traffic.frames.size() / 2);
  }
}

TEST_P(SteadyRuns, CoverNearlyAllOfACleanTransfer) {
  const Traffic traffic = conversation({"hello", std::string(900'000, 'x') + "abc"});
  options.alter_plan = [](Plan& plan) { plan.longest_run = 32; };
  const Inspection seen = run(rule(1, "alert tcp", R"(content:"xabc";)"), traffic);
  EXPECT_EQ(seen.count(1), 1);
  EXPECT_GT(seen.steady_steps, traffic.frames.size() * 9 / 10);
}

TEST_P(SteadyRuns, AreShortWhereFlowsAre) {
  options.alter_plan = [](Plan& plan) { plan.longest_run = 1024; };
  const std::string rules = rule(1, "alert tcp", R"(content:"xabc";)");
  const Traffic traffic = conversation({"hello", std::string(500'000, 'x') + "abc"});
  ASSERT_LT(traffic.frames.size(), 1024);
  const Inspection seen = run(rules, traffic);
  EXPECT_EQ(seen.count(1), 1);
  EXPECT_GT(seen.steady_steps, traffic.frames.size() * 3 / 4);
  EXPECT_EQ(run(rules, conversation({"hello", std::string(30'000, 'x')})).steady_steps, 0);
}

}  // namespace
}  // namespace baleen::test
