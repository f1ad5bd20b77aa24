#include <fmt/core.h>

#include "base/anomaly.hpp"
#include "engine_test.hpp"

namespace baleen::test {
namespace {

// A rule for every event, whose sid is its code.
class Events : public EngineTest {
 protected:
  std::string raised_by(const Traffic& traffic) const {
    std::string rules;
    for (u32 code = 1; code < static_cast<u32>(Anomaly::count); ++code) {
      const auto anomaly = static_cast<Anomaly>(code);
      rules +=
          rule(code, "alert pkthdr",
               fmt::format("{}-event:{};", anomaly < first_of_messages ? "engine" : "app-layer", name_of(anomaly)));
    }
    std::string names;
    for (const SeenAlert& alert : run(rules, traffic).alerts)
      names += fmt::format("{}{}", names.empty() ? "" : " ", name_of(static_cast<Anomaly>(alert.sid)));
    return names;
  }
};
INSTANTIATE_TEST_SUITE_P(, Events, testing::Values(Backend::cpu, Backend::gpu), backend_name);

// clang-format off
TEST_P(Events, OfHeaders) {
  const std::string plain = udp_frame("data");
  Route six = ipv6_route();
  six.ipv6_extensions = {0, 0};
  const std::pair<std::string, const char*> cases[] = {
      {plain,                                                     ""},
      {plain.substr(0, 9),                                        "ethernet.pkt_too_small"},
      {patched(plain, 12, hex("1234")),                           "ethernet.unknown_ethertype"},
      {patched(plain, 12, hex("0806")),                           ""},
      {plain.substr(0, 30),                                       "ipv4.pkt_too_small"},
      {patched(plain, 14, hex("44")),                             "ipv4.hlen_too_small"},
      {patched(plain, 16, hex("0100")),                           "ipv4.trunc_pkt"},
      {udp_frame("data", {.ipv4_options = hex("07070200 00000000")}), "ipv4.opt_malformed"},
      {patched(plain, 38, hex("0007")),                           "udp.len_invalid"},
      {frame({}, {6, "short"}),                                   "tcp.pkt_too_small"},
      {frame({}, tcp({}, {"S", 0, 0, 1, hex("03030f00")})),       "tcp.opt_wscale_over_max"},
      {frame({}, icmp({}, 8, 1, "")),                             "icmpv4.unknown_code"},
      {frame({}, {47, hex("0002 0800")}),                         "gre.wrong_version"},
      {udp_frame("data", six),                                    "ipv6.exthdr_dupl_hh ipv6.hopopts_only_padding"},
  };
  for (const auto& [bytes, wanted] : cases) EXPECT_EQ(raised_by(traffic_of({bytes})), wanted);
}

TEST_P(Events, OfConnections) {
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"open", "> A 1 1 data", "< FA 1 5", "> FA 5 2", "< A 2 6"}, ""},
      {{"> FA 1 1"},                                                "stream.fin_but_no_session"},
      {{"> S 0 0", "< SA 0 99"},                                    "stream.3whs_synack_with_wrong_ack"},
      {{"> S 0 0 data", "< SA 0 1"},                                "stream.3whs_synack_tfo_data_ignored"},
      {{"open", "> S 77 0"},                                        "stream.est_syn_resend_diff_seq"},
      {{"open", "> A 900000 1 data"},                               "stream.est_packet_out_of_window"},
      {{"open", "> A 1 900000"},                                    "stream.pkt_invalid_ack"},
      {{"open", "> A 6 1 data", "< A 1 10", "> A 10 1"},            "stream.reassembly_seq_gap"},
  };
  for (const auto& [packets, wanted] : cases) EXPECT_EQ(raised_by(diagram(packets)), wanted);
}

TEST_P(Events, OfMessages) {
  const std::string get = "GET / HTTP/1.1\r\nHost: a.example\r\n";
  const std::string chunked = "POST / HTTP/1.1\r\nHost: [::1]:80\r\nTransfer-Encoding: chunked\r\n\r\n";
  const std::string hello = hex("16 0301 002d 01 000029 0303") + std::string(32, 'r') + hex("00 0002 002f 0100");
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{get + "\r\n", "HTTP/1.1 204 Empty\r\n\r\n"},                ""},
      {{"GET / HTTP/1.1\r\n\r\n"},                                  "http.missing_host_header"},
      {{"GET / HTTP/1.1\r\nHost: a b\r\n\r\n"},                     "http.request_header_host_invalid"},
      {{get + "No colon\r\n\r\n"},                                  "http.request_field_missing_colon"},
      {{get + "Content-Length: 0\r\nContent-Length: 1\r\n\r\n"},    "http.duplicate_content_length_field_in_request"},
      {{get + "\r\n", "HTTP/1.1 2 What\r\n\r\n"},                   "http.response_invalid_status"},
      {{chunked + "1;a=b\r\nx\r\n0\r\n\r\n"},                       "http.request_chunk_extension"},
      {{chunked + "what\r\n"},                                      "http.invalid_request_chunk_len"},
      {{hello},                                                     ""},
      {{hello + hex("18 0302 0003 01 4000")},                       "tls.heartbeat_message tls.overflow_heartbeat_message"},
      {{hello + hex("14 0303 0001 01 18 0302 0003 01 4000")},       ""},
      {{hello + hex("63 0303 0000")},                               "tls.invalid_record_type tls.invalid_ssl_record"},
      {{hello, hex("16 0303 000c 0b 000008 000005 000002 3009")},   "tls.invalid_handshake_message tls.invalid_certificate"},
      {{hello, hex("16 0303 000c 0b 000008 000005 000002 3082")},   "tls.invalid_handshake_message tls.certificate_invalid_length"},
  };
  for (const auto& [messages, wanted] : cases) EXPECT_EQ(raised_by(conversation(messages)), wanted);
  const std::string query = hex("0001 0140 0001 0000 0000 0000 0161 00 0001 0001");
  EXPECT_EQ(raised_by(traffic_of({udp_frame(query, to_port(53))})), "dns.z_flag_set");
  const std::string label = hex("3f") + std::string(63, 'a');
  std::string long_name;
  for (u32 i = 0; i < 17; ++i) long_name += label;
  const std::pair<std::string, const char*> queries[] = {
      {hex("0000 0000") + long_name + hex("00 0001 0001"), "dns.name_too_long"},
      {hex("0000 0000") + std::string(600, '\1') + hex("00 0001 0001"), "dns.too_many_labels"},
      {hex("0000 0000 c00e c00c 0001"), "dns.infinite_loop"},
      {hex("0001 0001 0161 00 0001 0001"), "dns.invalid_authorities"},
      {hex("0000 0001 0161 00 0001 0001"), "dns.invalid_additionals"}};
  for (const auto& [rest, wanted] : queries)
    EXPECT_EQ(raised_by(traffic_of({udp_frame(hex("0001 0100 0001 0000") + rest, to_port(53))})), wanted);
}
// clang-format on

TEST_P(Events, OnlyTheirRulesSeeAFrameWithoutIp) {
  const Inspection seen = run(rule(1, "alert ip", "") + rule(2, "alert pkthdr", "decode-event:ipv4.pkt_too_small;"),
                              traffic_of({udp_frame("data").substr(0, 30)}));
  EXPECT_EQ(seen.summary(), "2@1");
  EXPECT_EQ(seen.eve.find("src_ip"), std::string::npos);
}

}  // namespace
}  // namespace baleen::test
