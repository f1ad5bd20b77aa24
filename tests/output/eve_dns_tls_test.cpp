#include "output/eve_test.hpp"
#include "proto/tls/ja4.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(EveDns);
BALEEN_ENGINE_SUITE(EveTls);

Traffic lookup(const std::string& response = dns_response("a.test", "b.test")) {
  return traffic_of({udp_frame(dns_query("a.test"), to_port(53)), udp_frame(response, to_port(53).reversed())});
}

TEST_P(EveDns, HasTwoVersions) {
  options.output.eve[0].dns.emplace();
  EXPECT_EQ(columns(run("", lookup()), "dns",
                    {"/src_port", "/dns/type", "/dns/queries/0/rrname", "/dns/answers/0/rdata", "/dns/grouped/CNAME"}),
            R"(40000 request a.test - -, 53 response a.test b.test ["b.test"])");
  options.output.eve[0].dns->version = 2;
  EXPECT_EQ(columns(run("", lookup()), "dns", {"/src_port", "/dns/type", "/dns/rrname", "/dns/answers/0/rdata"}),
            "40000 query a.test -, 40000 answer a.test b.test");
}

TEST_P(EveDns, CanBeFiltered) {
  options.output.eve[0].dns = EveDnsSettings{.requests = false, .detailed = false};
  EXPECT_EQ(columns(run("", lookup()), "dns", {"/dns/type", "/dns/answers", "/dns/grouped/CNAME/0"}),
            "response - b.test");
  options.output.eve[0].dns = EveDnsSettings{.types = {28}};
  EXPECT_EQ(run("", lookup()).eve, "");
}

TEST_P(EveDns, SpellsOutTheDataOfEachType) {
  options.output.eve[0].dns = EveDnsSettings{.requests = false};
  const std::string response =
      hex("0001 8180 0001 0005 0000 0000 016100 0001 0001"
          "c00c 0001 0001 00000005 0004 c0000201"
          "c00c 000f 0001 00000005 0004 000a c00c"
          "c00c 0010 0001 00000005 0004 0178 0179"
          "c00c 0021 0001 00000005 0008 0001 0002 0003 c00c"
          "c00c 0006 0001 00000005 0018 c00c c00c 00000001 00000002 00000003 00000004 00000005");
  EXPECT_EQ(records_in(run("", lookup(response)), "dns").at(0).at("dns").at("grouped"), Json::parse(R"({
      "A": ["192.0.2.1"], "MX": ["a"], "TXT": ["x", "y"], "SRV": [{"priority": 1, "weight": 2, "port": 3, "name": "a"}],
      "SOA": [{"mname": "a", "rname": "a", "serial": 1, "refresh": 2, "retry": 3, "expire": 4, "minimum": 5}]})"));
  EXPECT_EQ(run("", lookup(response.substr(0, 40))).eve, "");
}

TEST_P(EveDns, OverTcpHasThePacketThatAcknowledgedIt) {
  options.output.eve[0].dns.emplace();
  const std::string query = dns_query("a.test");
  const Traffic traffic = conversation({std::string{'\0', static_cast<char>(query.size())} + query}, to_port(53));
  EXPECT_EQ(columns(run("", traffic), "dns", {"/pcap_cnt", "/src_port"}), "5 40000");
}

TEST_P(EveTls, JoinsTheHelloAndTheCertificate) {
  const Traffic traffic =
      conversation({tls_client_hello("shop.test"), tls_server_flight(certificate("shop.test"), 50)});
  const std::vector<std::string> pointers{"/dest_port", "/tls/subject", "/tls/subjectaltname/1",
                                          "/tls/sni",   "/tls/serial",  "/tls/version"};
  options.output.eve[0].tls.emplace();
  EXPECT_EQ(columns(run("", traffic), "tls", pointers), "80 O=Example, CN=shop.test alt.shop.test - - -");
  options.output.eve[0].tls = EveTlsSettings::extended();
  EXPECT_EQ(columns(run("", traffic), "tls", pointers),
            "80 O=Example, CN=shop.test alt.shop.test shop.test 01:A2:B3 TLS 1.2");
  EXPECT_EQ(run("", conversation({tls_client_hello("unanswered.test")})).eve, "");
}

TEST_P(EveTls, HasJa3WhenARuleUsesIt) {
  options.output.eve[0].tls = EveTlsSettings::extended();
  const Traffic traffic = conversation({tls_client_hello("a.test"), tls_server_flight(certificate("a.test"))});
  EXPECT_EQ(columns(run("", traffic), "tls", {"/tls/ja3"}), "-");
  const Inspection seen = run(rule(1, "alert tls", "ja3.string; content:\"771,\";"), traffic);
  EXPECT_EQ(records_in(seen, "tls").at(0).at("tls").at("ja3").at("hash").get<std::string>().size(), 32U);
  EXPECT_EQ(columns(seen, "alert", {"/tls/ja3", "/tls/sni"}), columns(seen, "tls", {"/tls/ja3", "/tls/sni"}));
}

// The example in the specification.
TEST(Ja4, IsThePublishedOne) {
  const std::string version = hex("0303");
  const std::string ciphers = hex("0a0a 1301 1302 1303 c02b c02f c02c c030 cca9 cca8 c013 c014 009c 009d 002f 0035");
  const std::string extensions =
      hex("1a1a0000 001b0000 00000000 00330000 00100005 0003026832 44690000 00170000 002d0000"
          "000d0012 0010 0403 0804 0401 0503 0805 0501 0806 0601 00050000 00230000 00120000"
          "002b0007 06 2a2a 0304 0303 ff010000 000b0000 000a0000 00150000");
  const tls::Hello hello{.from_client = true,
                         .version = bytes_of(version),
                         .cipher_suites = bytes_of(ciphers),
                         .extensions = bytes_of(extensions)};
  std::vector<u8> scratch(1000);
  std::vector<u8> letters(tls::ja4_size);
  Writer out{span_of(letters)};
  tls::Ja4Writer{hello, span_of(scratch), out}.write();
  EXPECT_EQ(text_of(out.written()), "t13d1516h2_8daaf6152771_e5627efa2ab1");
}

}  // namespace
}  // namespace baleen::test
