#include "dialogues/dialogue_test.hpp"
#include "engine/same_result.hpp"
#include "rules/rule_set.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Dialogues);

std::string text_with_needle(u32 size) {
  std::string text = Random{size}.text(size);
  return text.insert(size / 2 - 1, "NEEDLE");
}

// send(connection, side, bytes) carries each turn.
template <class Send>
Traffic samples(const std::string& text, u16 first_port, const Send& send) {
  Traffic traffic;
  for (const Turns& turns : sample_dialogues(text)) {
    Connection connection{traffic, {.source_port = first_port++, .destination_port = 7000}};
    connection.open();
    for (size_t i = 0; i < turns.size(); ++i) send(connection, i % 2 == 0 ? from_client : from_server, turns[i]);
    connection.close();
  }
  return traffic;
}

void expect_each_rule_once(const Traffic& traffic, const Options& options, const std::string& variant) {
  static const RuleSet rules = compile_all(dialogue_rules(), options);
  const Inspection seen = inspect(rules, pcap(traffic), options);
  // Inline, raw content is seen again while it lies in the window.
  const bool is_inline = options.engine.flow.release == Release::immediate;
  for (u32 sid = 1; sid <= dialogue_rule_count; ++sid)
    EXPECT_EQ(is_inline && sid == 10 ? lesser(seen.count(sid), 1U) : seen.count(sid), 1U) << variant << ", sid " << sid;
  EXPECT_EQ(seen.counts[Counter::dialogue_unparsed], 0U) << variant;
}

TEST_P(Dialogues, AreRecognisedOnAnyPort) {
  const Traffic traffic =
      samples("NEEDLE", 1000, [](Connection& own, Side side, const auto& bytes) { own.send(side, bytes); });
  EXPECT_EQ(columns(logs_of(traffic, options), "flow", {"/app_proto"}),
            "ssh, smtp, ftp, smb, smb, dcerpc, krb5, http2");
  for (DialogueSettings& each : options.proto.dialogues) each.over_tcp = each.over_udp = false;
  EXPECT_EQ(columns(logs_of(traffic, options), "flow", {"/app_proto"}), "failed" + repeated(", failed", 7));
}

TEST_P(Dialogues, ResumeAtAnyByte) {
  for (const bool is_inline : {false, true}) {
    if (is_inline) options.make_inline();
    for (const u32 size : {1, 2, 7, 1400}) {
      const auto send = [&](Connection& own, Side side, const auto& bytes) { own.send(side, bytes, size); };
      expect_each_rule_once(samples(text_with_needle(400), 1000, send), options, "segments of " + std::to_string(size));
    }
  }
}

TEST_P(Dialogues, FindAPatternAcrossTheWindowsOfALongFile) {
  Random random{3};
  const auto send = [&](Connection& own, Side side, const auto& bytes) { own.send_unruly(side, bytes, random); };
  expect_each_rule_once(samples(text_with_needle(150'000), 1000, send), options, "unruly");
}

// With gaps, files that outlast batches, and data connections. The reference is always one lane of the CPU.
void expect_one_dialogue_log(u64 seed, Options options) {
  Random random{seed};
  Traffic all;
  for (u16 round = 0; round < 6; ++round) {
    const std::string text = text_with_needle(random.pick({40, 3000, 70'000}));
    Traffic traffic = samples(text, 1000 + 10 * round, [&](Connection& own, Side side, std::string_view bytes) {
      const u32 lost = round > 1 && bytes.size() > 9 && random.one_in(8) ? random.between(1, bytes.size() / 2) : 0;
      own.send(side, bytes.substr(0, bytes.size() / 3), 500);
      if (lost > 0) own.lose(side, lost);
      own.send_unruly(side, bytes.substr(bytes.size() / 3 + lost), random);
    });
    add_ftp_transfer(traffic, {.source_port = static_cast<u16>(2000 + round), .destination_port = 21}, 5000,
                     "RETR d.bin", text);
    const std::string hello = tls_client_hello("a.test").substr(5);
    const Route route{.source_port = static_cast<u16>(3000 + round)};
    traffic.add(udp_frame(quic_initial(QuicSender::client, 0, quic_crypto_frame(20, hello.substr(20))), route));
    traffic.add(udp_frame(quic_initial(QuicSender::client, 1, quic_crypto_frame(0, hello.substr(0, 20))), route));
    all.frames.insert(all.frames.end(), traffic.frames.begin(), traffic.frames.end());
  }
  std::ranges::stable_sort(all.frames, {}, &TimedFrame::time_us);
  const std::string capture = pcap(all);
  const RuleSet rules = compile_all(dialogue_rules() + rule(20, "alert ftp-data", R"(file.data; content:"NEEDLE";)") +
                                        rule(21, "alert quic", R"(quic.sni; content:"a.test";)"),
                                    options);
  const std::string alerts_alone = inspect(rules, capture, options).fast;
  log_everything(options.output.eve[0]);
  options.set_lanes(1);
  Options plain = options;
  plain.engine.backend = BackendChoice::cpu;
  const Inspection reference = inspect(rules, capture, plain);
  EXPECT_EQ(first_difference(reference.fast, alerts_alone), "");
  EXPECT_EQ(reference.count(20), 6U);
  EXPECT_EQ(reference.count(21), 6U);
  EXPECT_GT(reference.counts[Counter::stream_gap], 0U);

  for (const auto& [lanes, batch_size] : {std::pair{1U, 0U}, {2U, 4 * kib}, {3U, 64 * kib}}) {
    Options varied = options;
    varied.set_lanes(lanes);
    varied.engine.batch_size = batch_size;
    expect_same(inspect(rules, capture, varied), reference, std::to_string(lanes) + " lanes");
  }
  options.alter_plan = [](Plan& plan) { plan.longest_run = 3; };
  expect_same(inspect(rules, capture, options), reference, "short runs");
  options.alter_plan = [](Plan& plan) { plan.lane_arena = 3 * mib; };
  expect_same(inspect(rules, capture, options), reference, "a small arena");
  options.alter_plan = [](Plan& plan) { plan.slice_packets = 1; };
  if (options.engine.backend == BackendChoice::cpu)
    expect_same(inspect(rules, capture, options), reference, "a packet at a time");
}

TEST_P(Dialogues, DoNotDependOnBatches) { expect_one_dialogue_log(1, options); }

TEST_P(Dialogues, DoNotDependOnBatchesInline) {
  options.make_inline();
  expect_one_dialogue_log(2, options);
}

TEST_P(Dialogues, DoNotDependOnBatchesWithAShallowDepth) {
  options.engine.flow.stream_depth = 50'000;
  expect_one_dialogue_log(3, options);
}

// No rule or log may be lost to a peer that never answers.
TEST_P(Dialogues, ShowEachOfManyOpenTransactionsBeforeGivingItUp) {
  const Traffic traffic =
      talk({"", "220 (ready)\r\n", repeated("USER guest\r\n", 1020) + repeated("NOOP\r\n", 80)}, 20'000);
  const Inspection seen = logs_of(traffic, options, rule(1, "alert ftp", R"(ftp.command; content:"USER";)"));
  EXPECT_EQ(seen.count(1) + seen.counts[Counter::alert_overflow], 1020U);
  EXPECT_EQ(records_in(seen, "ftp").size(), 1101U);
  EXPECT_GT(seen.counts[Counter::dialogue_crowded], 0U);
}

}  // namespace
}  // namespace baleen::test
