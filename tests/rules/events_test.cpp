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
               fmt::format("{}-event:{};", anomaly < first_of_recognition ? "engine" : "app-layer", name_of(anomaly)));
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
  const auto behind = [&](const char* shims) { return plain.substr(0, 12) + hex(shims) + plain.substr(14); };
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
      {frame({}, icmp({}, 3, 3, plain.substr(14))),               "icmpv4.ipv4_emb_addr_mismatch"},
      {frame({}, {47, hex("4000 0800 00000000 0800 00ff")}),      "gre.version0_malformed_sre_hdr"},
      {behind("8864 1100 0001 0022 0021"),                        ""},
      {behind("8864 1100 0001 0022 c021"),                        ""},
      {behind("8864 1100 0001 0022 002b"),                        "ppp.unsup_proto"},
      {behind("8864 1100 0001 0022 1235"),                        "ppp.wrong_type"},
      {behind("8864 1100 0001 0022 0057"),                        "ppp.ip6_pkt_too_small"},
      {behind("8863 1155 0000 0000"),                             "pppoe.wrong_code"},
      {behind("8863 1109 0000 0100"),                             "pppoe.malformed_tags"},
      {behind("8847 00010140"),                                   ""},
      {behind("8847 00001140"),                                   "mpls.bad_label_router_alert"},
      {behind("8847 00003140"),                                   "mpls.bad_label_implicit_null"},
      {behind("8847 00007140"),                                   "mpls.bad_label_reserved"},
      {behind("8847 00010140 75"),                                "mpls.unknown_payload_type"},
      {behind("8926 00000000 1234"),                              "ethernet.unknown_ethertype vntag.unknown_type"},
  };
  for (const auto& [bytes, wanted] : cases) EXPECT_EQ(raised_by(traffic_of({bytes})), wanted);
}

TEST_P(Events, OfFragments) {
  for (const Route& route : {Route{}, ipv6_route()}) {
    const std::vector<std::string> parts = fragments(route, udp(route, std::string(40, 'x')), 16);
    EXPECT_EQ(raised_by(traffic_of({parts[2], parts[0], parts[1]})), "");
    EXPECT_EQ(raised_by(traffic_of({parts[0], parts[1], parts[0], parts[2]})), route.is_ipv6() ? "ipv6.frag_overlap" : "ipv4.frag_overlap");
  }
}

TEST_P(Events, OfConnections) {
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"open", "> A 1 1 data", "< FA 1 5", "> FA 5 2", "< A 2 6"}, ""},
      {{"> FA 1 1"},                                                "stream.fin_but_no_session"},
      {{"> S 0 0", "< SA 0 99"},                                    "stream.3whs_synack_with_wrong_ack"},
      {{"> S 0 0 data", "< SA 0 1"},                                "stream.3whs_synack_tfo_data_ignored"},
      {{"open", "> S 77 0"},                                        "stream.est_syn_resend_diff_seq"},
      {{"open", "> A 900000 1 data"},                               "stream.est_packet_out_of_window"},
      {{"open", "> A 1 900000"},                                    "stream.pkt_invalid_ack stream.est_invalid_ack"},
      {{"> S 0 0", "< SA 0 1", "> A 1 0"},                          "stream.3whs_right_seq_wrong_ack_evasion"},
      {{"> S 0 0", "< SA 0 1", "> A 9 0"},                          "stream.3whs_wrong_seq_wrong_ack"},
      {{"> S 0 0", "< S 0 0", "> SA 0 9"},                          "stream.4whs_synack_with_wrong_ack"},
      {{"> S 0 0", "< S 0 0", "> SA 0 1", "< A 9 1"},               "stream.4whs_wrong_seq"},
      {{"> S 0 0", "< SA 0 1", "< SA 1 1", "< SA 2 1", "< SA 3 1", "< SA 4 1", "< SA 5 1", "< SA 6 1"}, "stream.3whs_synack_flood"},
      {{"open", "> A 1 1 data", "< A 1 5", "> A 4 1 a"},            ""},
      {{"open", "> A 1 1 data", "< A 1 5", "> A 1 1 data"},         "stream.pkt_spurious_retransmission"},
      {{"open", "> A 1 1 data", "< A 1 5", "> A 2 1"},              "stream.est_pkt_before_last_ack"},
      {{"open", "> A 1 1 data", "> A 2 1 atabase"},                 ""},
      {{"open", "> A 1 1 data", "> A 2 1 ate"},                     "stream.reassembly_overlap_different_data"},
      {{"open", "> A 3 1 data", "> A 3 1 date", "> A 1 1 to"},      "stream.reassembly_overlap_different_data"},
      {{"open", "> RA 1 900000"},                                   "stream.pkt_invalid_ack stream.rst_invalid_ack"},
      {{"open", "> RA 1 1 why"},                                    "stream.rst_with_data"},
      {{"open", "> RA 1 1", "< A 1 1 late"},                        ""},
      {{"open", "> RA 1 1", "> A 1 1 more"},                        "stream.suspected_rst_inject"},
      {{"open", "> FA 900000 1"},                                   "stream.fin_out_of_window"},
      {{"open", "> FA 1 1", "< A 900000 2"},                        "stream.closewait_ack_out_of_window"},
      {{"open", "> A 1 1 data", "> FA 5 1", "> A 1 1 data"},        "stream.pkt_retransmission"},
      {{"open", "> FA 1 1", "< FA 1 2", "> A 50 2"},                "stream.lastack_ack_wrong_seq"},
      {{"open", "< FA 1 1", "> FA 900000 2"},                       "stream.fin1_fin_wrong_seq"},
      {{"open", "< FA 1 1", "> A 1 2", "> A 1 900000"},             "stream.pkt_invalid_ack stream.fin2_invalid_ack"},
      {{"open", "< FA 1 1", "> FA 1 2", "< A 50 2"},                "stream.timewait_ack_wrong_seq"},
      {{"open", "> A 6 1 data", "< A 1 10", "> A 10 1"},            "stream.reassembly_seq_gap"},
  };
  for (const auto& [packets, wanted] : cases) EXPECT_EQ(raised_by(diagram(packets)), wanted);
}

TEST_P(Events, AreNotRaisedByWhatOnlyLooksOdd) {
  const std::string get = "GET / HTTP/1.0\r\n\r\n";
  EXPECT_EQ(raised_by(diagram({"open", "> A 1 1 " + get, "< A 1 19 HTTP/1.0 200 OK\r\n\r\n", "< RA 20 19"})), "");

  std::vector<std::string> resent{"open"};
  for (u32 i = 2; i <= 71; ++i) resent.push_back(fmt::format("> A {} 1 x", i));
  resent.push_back("> A 1 1 " + std::string(71, 'x'));
  EXPECT_EQ(raised_by(diagram(resent)), "");

  options.engine.flow.stream_depth = 4;
  for (const bool is_inline : {false, true}) {
    if (is_inline) options.make_inline();
    EXPECT_EQ(raised_by(diagram({"open", "> A 1 1 cut here", "> A 1 1 cut here", "> RA 9 1", "> S 50 0", "< SA 50 51", "> A 51 51 new"})),
              "stream.reassembly_depth_reached");
  }
}

TEST_P(Events, OfRecognitionNeedNoBytesOfAnEarlierBatch) {
  options.engine.batch_size = 4 * kib;
  for (u32 size = 2500; size < 4200; size += 50)
    EXPECT_EQ(raised_by(conversation({std::string(size, '\7'), std::string(40, '\7'), "more", "more"})), "");
}

TEST_P(Events, OfATimeStampThatGoesBack) {
  const auto stamp = [](const char* value) { return hex("0101 080a") + hex(value) + hex("00000000"); };
  for (const auto& [last, wanted] : {std::pair{"00000020", ""}, {"0000001f", "stream.pkt_invalid_timestamp"}}) {
    Traffic traffic;
    Connection connection{traffic};
    connection.add_segment(from_client, {"S", 0, 0, 999, stamp("00000010")});
    connection.add_segment(from_server, {"SA", 0, 1, 999, stamp("00000001")});
    connection.add_segment(from_client, {"A", 1, 1, 999, stamp("00000020")});
    connection.add_segment(from_client, {"A", 1, 1, 999, stamp(last)}, "data");
    EXPECT_EQ(raised_by(traffic), wanted);
  }
}

TEST_P(Events, OfRecognition) {
  const std::string junk(40, '\7');
  const std::string flight = tls_server_flight(certificate("a.test"));
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{junk, junk},                                                ""},
      {{http_get("/"), junk},                                       "applayer_detect_protocol_only_one_direction"},
      {{http_get("/"), flight},                                     "applayer_mismatch_protocol_both_directions"},
      {{"", flight, tls_client_hello("a.test")},                    "applayer_wrong_direction_first_data"},
      {{std::string(110'000, '\7')},                                "applayer_proto_detection_skipped"},
      {{"", "220 a\r\n", "EHLO b\r\n", "250 ok\r\n", "STARTTLS\r\n", "220 go\r\n", junk, junk},
       "applayer_no_tls_after_starttls applayer_unexpected_protocol"},
      {{http_get("/"), "HTTP/1.1 101 Yes\r\nUpgrade: h2c\r\n\r\n", junk, junk}, "applayer_unexpected_protocol"},
  };
  for (const auto& [messages, wanted] : cases) EXPECT_EQ(raised_by(conversation(messages)), wanted);
}

TEST_P(Events, OfMessages) {
  const std::string get = "GET / HTTP/1.1\r\nHost: a.example\r\n";
  const std::string chunked = "POST / HTTP/1.1\r\nHost: [::1]:80\r\nTransfer-Encoding: chunked\r\n\r\n";
  const std::string hello = hex("16 0301 002d 01 000029 0303") + std::string(32, 'r') + hex("00 0002 002f 0100");
  const std::string go_on = "HTTP/1.1 100 Continue\r\n\r\n";
  const auto form = [](const std::string& rest) {
    return http_post("/", "--B\r\nContent-Disposition: form-data; filename=a\r\n" + rest + "--B--\r\n", "Content-Type: multipart/form-data; boundary=B\r\n");
  };
  const std::string flight = tls_server_flight(certificate("a.test"));
  const std::string cipher = hex("14 0303 0001 01");
  const auto beat = [](u32 size) { return patched(tls_application_data(std::string(size, 'x')), 0, hex("18")); };
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{get + "\r\n", "HTTP/1.1 204 Empty\r\n\r\n"},                ""},
      {{"GET / HTTP/1.1\r\n\r\n"},                                  "http.missing_host_header"},
      {{"GET / HTTP/1.1\r\nHost: a b\r\n\r\n"},                     "http.request_header_host_invalid"},
      {{get + "No colon\r\n\r\n"},                                  "http.request_field_missing_colon"},
      {{get + "Content-Length: 0\r\nContent-Length: 1\r\n\r\n"},    "http.duplicate_content_length_field_in_request http.request_header_repetition"},
      {{get + "\r\n", "HTTP/1.1 2 What\r\n\r\n"},                   "http.response_invalid_status"},
      {{chunked + "1;a=b\r\nx\r\n0\r\n\r\n"},                       "http.request_chunk_extension"},
      {{chunked + "what\r\n"},                                      "http.invalid_request_chunk_len"},
      {{"GET / HTTP/1.1\r\nHost: a:65536\r\n\r\n"},                 "http.request_header_host_invalid"},
      {{get + "A b: c\r\n\r\n"},                                    "http.request_header_invalid"},
      {{get + "\r\n", http_ok("x", "A: 1\r\na: 2\r\n")},            "http.response_header_repetition"},
      {{get + "\r\n", http_ok("x") + http_ok("y")},                 "http.unable_to_match_response_to_request"},
      {{get + "\r\n", go_on + http_ok("x")},                        ""},
      {{get + "\r\n", go_on + go_on + http_ok("x")},                "http.100_continue_already_seen"},
      {{get + "\r\n", http_ok("x", "Content-Range: bytes 0-0/*\r\n")}, ""},
      {{get + "\r\n", http_ok("x", "Content-Range: bytes 3-1/5\r\n")}, "http.range_invalid"},
      {{get + "\r\n", http_ok("", "Content-Encoding: none\r\n")},   ""},
      {{get + "\r\n", http_ok("", "Content-Encoding: rot13\r\n")},  "http.abnormal_ce_header"},
      {{form("\r\nfile\r\n")},                                      ""},
      {{form("\r\n")},                                              "http.multipart_no_filedata"},
      {{form("stray\r\n\r\nfile\r\n")},                             "http.multipart_invalid_header"},
      {{hex("16 0301 0008 01 000004 0303 7272")},                   "tls.handshake_invalid_length"},
      {{hello + hex("15 0303 0001 02")},                            "tls.invalid_alert_message"},
      {{hello + cipher + beat(30), flight + cipher + beat(30)},     ""},
      {{hello + cipher + beat(30), flight + cipher + beat(300)},    "tls.dataleak_heartbeat_mismatch"},
      {{hello, patched(flight, flight.find("\x17\x0d") + 2, "x")},  "tls.certificate_invalid_date"},
      {{hello},                                                     ""},
      {{hello + hex("18 0302 0003 01 4000")},                       "tls.heartbeat_message tls.overflow_heartbeat_message"},
      {{hello + hex("14 0303 0001 01 18 0302 0003 01 4000")},       ""},
      {{hello + hex("63 0303 0000")},                               "tls.invalid_record_type"},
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
