#include "output/eve_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(ProtocolFrames);
BALEEN_ENGINE_SUITE(FlowProtocols);

// clang-format off
TEST_P(ProtocolFrames, OfHttpAreWholeMessages) {
  const Traffic traffic = conversation({http_get("/a") + http_get("/b"), http_ok("one") + http_ok("two")});
  expect_alerts(traffic, "alert http", {
      {1, is("frame:request", http_get("/a"))},
      {1, is("frame:http1.response", http_ok("two"))},
      {0, "frame:response; content:\"one\"; content:\"two\";"}});
  EXPECT_EQ(columns(run(rule(1, "alert http", "frame:response; content:\"two\";"), traffic), "alert",
                    {"/frame/type", "/frame/direction", "/frame/tx_id"}), "response toclient 1");
}

TEST_P(ProtocolFrames, OfAWholeStreamCountFromItsStart) {
  const std::string head = "GET / HTTP/1.1\r\nContent-Length: 9000\r\n\r\n";
  const std::string body = std::string(8000 - head.size(), 'x') + "mark" + std::string(996 + head.size(), 'y');
  Traffic traffic;
  Connection{traffic}.open().send(from_client, head + body).close();
  Connection{traffic, {}, 77'000}.open().send(from_client, head + body.substr(0, 3000)).lose(from_client, 100)
      .send(from_client, body.substr(3100)).close();
  expect_alerts(traffic, "alert http", {
      {2, R"(frame:stream; content:"GET"; startswith;)"},
      {2, R"(frame:http1.stream; content:"xmarky";)"},
      {2, R"(frame:stream; content:"mark"; offset:8000; depth:4;)"},
      {0, R"(frame:stream; content:"mark"; offset:8001;)"}, {2, R"(frame:stream; pcre:"/^GET/";)"}, {0, R"(frame:stream; pcre:"/^x/";)"}, {0, R"(frame:stream; content:!"GET"; depth:3;)"},
      {0, R"(frame:stream; content:"x"; depth:20;)"}});
  expect_alerts(traffic, "alert tcp", {{0, R"(frame:tls.stream; content:"mark";)"}});
  EXPECT_THROW(run(rule(1, "alert tcp", R"(frame:stream; content:"a";)"), {}), std::exception);
}

TEST_P(ProtocolFrames, OfDnsLeaveOutTheLength) {
  const std::string query = dns_query("a.test");
  expect_alerts(conversation({std::string{'\0', static_cast<char>(query.size())} + query}, to_port(53)), "alert tcp",
                {{1, is("frame:dns.pdu", query)}});
}

TEST_P(ProtocolFrames, OfTlsGoOnIntoEncryption) {
  std::string records;
  for (u32 i = 0; i < 200; ++i) records += tls_application_data(std::string(2000, 'x'));
  expect_alerts(conversation({tls_client_hello("a.test"), tls_server_flight(certificate("a.test")), records}),
                "alert tls", {
      {200, "frame:pdu; content:\"|17 03 03|\"; startswith; bsize:2005;"},
      {2, "frame:hdr; content:\"|16|\"; depth:1; bsize:5;"},
      {1, "frame:data; content:\"|01|\"; startswith;"}});
}

TEST_P(FlowProtocols, ShowAResponsesEventToARuleOnRequests) {
  expect_alerts(conversation({http_get("/"), http_ok("", "Content-Encoding: gzip, gzip, gzip\r\n")}),
                "alert http any any -> any 80", {{1, "flow:to_server; app-layer-event:http.too_many_encoding_layers;"}});
}

TEST_P(FlowProtocols, AreTestedOnceForEachSideUnlessMoreIsAsked) {
  expect_alerts(conversation({http_get("/a"), http_ok("one"), http_get("/b"), http_ok("two")}), "alert tcp", {
      {2, "app-layer-protocol:http;"},
      {2, "app-layer-protocol:!tls; app-layer-protocol:!dns;"},
      {0, "app-layer-protocol:tls;"},
      {0, "flow:to_server; app-layer-protocol:!http1;"},
      {1, "app-layer-protocol:http,final; content:\"two\";"}});
  EXPECT_THROW(run(rule(1, "alert tcp", "app-layer-protocol:nfs;"), {}), std::exception);
}
// clang-format on

}  // namespace
}  // namespace baleen::test
