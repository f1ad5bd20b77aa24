#include "rules/rule_set.hpp"
#include "support/harness.hpp"
#include "support/messages.hpp"

// The input is a rule file. Whatever of it loads is run over a little of each protocol.
namespace baleen::test {
namespace {

std::string fixed_capture() {
  Traffic traffic;
  Connection{traffic}
      .open()
      .send(from_client, http_post("/a/%62?id=12", "name=value", "User-Agent: probe\r\nCookie: a=1\r\n"))
      .send(from_server, http_ok(packed("<html>aaaaaaaaaaaaaaaaaaaaaaaa 1234</html>"), "Content-Encoding: gzip\r\n"))
      .close();
  Connection{traffic, to_port(443)}
      .open()
      .send(from_client, tls_client_hello("a.test"))
      .send(from_server, tls_server_flight(certificate("a.test")));
  traffic.add(udp_frame(dns_query("a.test"), to_port(53)));
  traffic.add(udp_frame(dns_response("a.test", "b.test"), to_port(53).reversed()));
  traffic.add(udp_frame(hex("0003 ffffffffffffffff") + "abc 18446744073709551615 -1", ipv6_route()));
  traffic.add(frame({}, icmp({}, 8, 0, "ping")));
  return pcap(traffic);
}

void fuzz(std::string text) {
  static const std::string capture = fixed_capture();
  Options options;
  options.set_lanes(1);
  options.rules.address_groups = {{"HOME_NET", "[10.0.0.0/8]"}, {"EXTERNAL_NET", "!$HOME_NET"}, {"LOOP", "$LOOP"}};
  options.rules.port_groups = {{"HTTP_PORTS", "80"}};
  if (text.size() % 2 == 0) options.make_inline();
  const RuleSet rules = compile_rules({{"fuzzed.rules", std::move(text)}}, options.rules);
  if (!rules.infos.empty()) inspect(rules, capture, options);
}

}  // namespace
}  // namespace baleen::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  baleen::test::fuzz({data, data + size});
  return 0;
}
