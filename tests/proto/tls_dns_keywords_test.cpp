#include "engine_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(HandshakeKeywords);
BALEEN_ENGINE_SUITE(RecordTypes);

// The certificate holds from 2023 to 2033, and traffic starts in November 2023.
Traffic handshake_after(u64 seconds) {
  Traffic traffic;
  traffic.wait(seconds);
  Connection{traffic}
      .open()
      .send(from_client, tls_client_hello("a.test"))
      .send(from_server, tls_server_flight(certificate("a.test")))
      .close();
  return traffic;
}

// clang-format off
TEST_P(HandshakeKeywords, CertificateTimes) {
  expect_alerts(handshake_after(0), "alert tls", {
      {1, "tls_cert_notbefore:2023;"},
      {1, "tls_cert_notbefore:1672531200;"},
      {0, "tls_cert_notbefore:<2023-01-01;"},
      {1, "tls_cert_notbefore:<2023-01-01T00:00:01;"},
      {1, "tls_cert_notafter:>2032-12-31 23:59;"},
      {1, "tls_cert_notafter:1950-05<>2033-01-01;"},
      {0, "tls_cert_notafter:>2033;"},
      {1, "tls_cert_valid;"},
      {0, "tls_cert_expired;"}});
  expect_alerts(handshake_after(400'000'000), "alert tls", {{0, "tls_cert_valid;"}, {1, "tls_cert_expired;"}});
  EXPECT_THROW(run(rule(1, "alert tls", "tls_cert_notafter:2033-13;"), {}), std::exception);
}

TEST_P(HandshakeKeywords, RarerEncodingsOfCertificates) {
  const auto with = [](const std::string& usual, const std::string& rare) {
    std::string der = certificate("0123456789");
    der.replace(der.find(usual), rare.size(), rare);
    return conversation({tls_client_hello("a.test"), tls_server_flight(der)});
  };
  expect_alerts(with(hex("130a") + "0123", hex("1e0a 0061 00e9 20ac d83d de00")), "alert tls",
                {{1, is("tls.cert_subject", "O=Example, CN=a\u00e9\u20ac\U0001f600")}});
  expect_alerts(with(hex("820a") + "0123", hex("8704 c0000201 8204")), "alert tls",
                {{1, is("tls.subjectaltname", "[192, 0, 2, 1]")}});
  expect_alerts(with(hex("170d") + "23", hex("170b") + "2301010000Z" + hex("170f") + "3301010000+0230"), "alert tls",
                {{1, "tls_cert_notbefore:2023; tls_cert_notafter:2032-12-31T21:30:00;"}});
}

TEST_P(HandshakeKeywords, Hellos) {
  expect_alerts(handshake_after(0), "alert tls", {
      {1, "ssl_state:client_hello; content:\"a.test\";"},
      {0, "flow:to_server; ssl_state:server_hello;"},
      {2, "ssl_state:client_hello|server_hello;"},
      {1, "ja4.hash; content:\"t12d010100_\"; startswith; content:\"_d2e2adf7177b\"; endswith; bsize:36;"},
      {0, "tls.alpn; bsize:>0;"}});
}

TEST_P(HandshakeKeywords, ApplicationProtocols) {
  const std::string extension = hex("0010 000e 000c 02") + "h2" + hex("08") + "http/1.1";
  const std::string hello = hex("0100003d 0303") + std::string(32, 'r') + hex("00 0002c02f 0100 0012") + extension;
  expect_alerts(conversation({tls_record(22, hello)}), "alert tls", {
      {1, is("tls.alpn", "h2") + is("tls.alpn", "http/1.1")},
      {0, "tls.alpn; content:\"h2\"; content:\"http\";"},
      {1, "ja4.hash; content:\"t12i0101h2_\";"}});
}

TEST_P(RecordTypes, AreThoseOfQuestionsAndThenOfAnswers) {
  const Traffic traffic = traffic_of({udp_frame(dns_query("a.test"), to_port(53)),
                                      udp_frame(dns_response("a.test", "b.test"), to_port(53).reversed())});
  expect_alerts(traffic, "alert dns", {
      {1, "flow:to_server; dns.rrtype:1;"},
      {0, "flow:to_client; dns.rrtype:A;"},
      {1, "dns.rrtype:cname;"},
      {0, "flow:to_client; dns.rrtype:!CNAME;"},
      {2, "dns.rrtype:<6;"}});
}
// clang-format on

}  // namespace
}  // namespace baleen::test
