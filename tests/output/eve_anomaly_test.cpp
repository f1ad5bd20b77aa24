#include "output/eve_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(EveAnomaly);
BALEEN_ENGINE_SUITE(EveFraming);

TEST_P(EveAnomaly, NamesWhatIsOddAboutAMessageOnce) {
  const Traffic traffic = conversation(
      {http_get("/"), http_ok(""), "POST / HTTP/1.1\r\nContent-Length: 3000\r\n\r\n" + std::string(3000, 'x')});
  options.output.eve[0].anomalies.emplace();
  EXPECT_EQ(columns(run("", traffic), "anomaly", {"/tx_id", "/anomaly/app_proto", "/anomaly/type", "/anomaly/event"}),
            "1 http applayer MISSING_HOST_HEADER");
  options.output.eve[0].anomalies->applayer = false;
  EXPECT_EQ(run("", traffic).eve, "");
}

TEST_P(EveAnomaly, HasPacketsOnlyWhenAsked) {
  const std::string frame = udp_frame("data", to_port(9));
  Traffic traffic = diagram({"> R 1 1"});
  traffic.add(frame.substr(0, frame.size() - 2));
  options.output.eve[0].anomalies.emplace();
  EXPECT_EQ(run("", traffic).eve, "");
  options.output.eve[0].anomalies = EveAnomalySettings{.decode = true, .stream = true};
  EXPECT_EQ(columns(run("", traffic), "anomaly", {"/pcap_cnt", "/anomaly/type", "/anomaly/event"}),
            "1 stream stream.rst_but_no_session, 1 stream stream.pkt_broken_ack, 2 decode decoder.ipv4.trunc_pkt");
}

TEST_P(EveFraming, ALineEndAfterASizedBodyIsPartOfIt) {
  options.output.eve[0].files.emplace();
  EXPECT_EQ(columns(run("", conversation({http_get("/a"), http_ok("abc") + "\r\n", http_get("/b"), http_ok("abc")})),
                    "fileinfo", {"/fileinfo/filename", "/fileinfo/size"}),
            "/a 5, /b 3");
}

TEST_P(EveFraming, AResponseWithoutARequestUsesUpATransaction) {
  options.output.eve[0].http = EveHttpSettings{.extended = true};
  options.engine.flow.midstream = true;
  Traffic traffic;
  Connection{traffic}
      .send(from_server, http_ok("early"))
      .send(from_client, http_get("/b"))
      .send(from_server, http_ok("b"))
      .close();
  EXPECT_EQ(columns(run("", traffic), "http", {"/tx_id", "/http/url", "/http/length"}),
            "0 /libhtp::request_uri_not_seen 5, 1 /b 1");
}

}  // namespace
}  // namespace baleen::test
