#include "engine_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(StatelessKeywords);

// clang-format off
TEST_P(StatelessKeywords, Base64Decode) {
  expect_alerts(traffic_of({udp_frame("k=Zm9vYmFy k=WW1GNg==")}), "alert udp", {
      {1, R"(content:"k="; base64_decode:relative; base64_data; content:"foobar"; startswith; endswith;)"},
      {0, R"(content:"k="; base64_decode:relative; base64_data; content:"YmF6";)"},
      {1, R"(base64_decode:bytes 4, offset 2; base64_data; content:"foo"; bsize:3;)"},
      {0, R"(base64_decode:offset 2; base64_data; content:"k=";)"},
      {1, R"(base64_decode:offset 2; base64_data; content:"o"; content:"b"; within:1; pkt_data; content:"k=";)"},
      {1, R"(base64_decode:offset 13; base64_data; base64_decode; base64_data; pcre:"/^baz$/";)"},
      {0, R"(base64_decode:offset 10; base64_data; content:!"a";)"},
  });
}

TEST_P(StatelessKeywords, Base64DecodeOfALongBody) {
  const std::string body = "x=" + repeated("Zm9v", 5000);
  expect_alerts(conversation({http_post("/?a=YmFy", body + "YmFy"), http_ok("")}), "alert http", {
      {1, R"(http.request_body; base64_decode:offset 2; base64_data; pcre:"/^(?:foo)+bar$/"; bsize:15003;)"},
      {0, R"(http.request_body; base64_decode:bytes 20000, offset 2; base64_data; content:"bar";)"},
      {1, R"(content:"a="; http_uri; base64_decode:relative; base64_data; content:"bar"; http.method; content:"POST";)"},
  });
}

TEST_P(StatelessKeywords, Absent) {
  expect_alerts(conversation({http_get("/", "User-Agent: probe\r\n"), http_ok(""), http_get("/"), http_ok("page")}),
                "alert http", {
      {2, "http.referer; absent;"},
      {1, "http.user_agent; absent;"},
      {0, R"(http.referer; content:!"x";)"},
      {2, R"(http.user_agent; absent:or_else; content:"probe";)"},
      {1, R"(http.user_agent; absent:or_else; content:!"probe";)"},
      {1, "flow:to_client; file.data; absent;"},
      {2, R"(flow:to_client; file.data; absent:or_else; content:"page";)"},
  });
}

TEST_P(StatelessKeywords, ABodyInSeveralWindowsIsNotAbsent) {
  expect_alerts(conversation({http_get("/"), http_ok(std::string(200'000, 'a'))}), "alert http", {
      {0, "flow:to_client; file.data; absent;"},  {1, R"(flow:to_client; file.data; absent:or_else; content:"a";)"},
  });
}

TEST_P(StatelessKeywords, NamingABufferAgainTakesAnotherValue) {
  expect_alerts(conversation({http_get("/", "A: one\r\nB: two\r\n"), ""}), "alert http", {
      {1, R"(http.request_header; content:"one"; http.request_header; content:"two";)"},
      {0, R"(http.request_header; content:"one"; content:"two";)"},
      {1, R"(http.uri; content:"/"; http.uri; bsize:1;)"},
  });
}

TEST_P(StatelessKeywords, Entropy) {
  std::string every_byte;
  for (u32 i = 0; i < 1280; ++i) every_byte += static_cast<char>(i);
  expect_alerts(traffic_of({udp_frame("aaabcd"), udp_frame(every_byte)}), "alert udp", {
      {1, "entropy:value 1.792481-1.792482;"},     {1, "entropy:value 8;"},
      {1, "entropy:value !=8;"},                   {0, "entropy:value >8;"},
      {2, "entropy:offset 2, bytes 4, value 2;"},  {1, "entropy:bytes 3, value <=0;"},
      {1, "entropy:bytes 7, value >=0;"},          {0, "entropy:value <-1;"},
      {2, "entropy:value !2-7;"},
  });
}

TEST_P(StatelessKeywords, Integers) {
  expect_alerts(traffic_of({udp_frame(dns_query("a.test"), {.destination_port = 53, .hop_limit = 0x25})}), "alert ip", {
      {1, "ttl:0x25;"},         {1, "ttl:!=36;"},        {0, "ttl:!37;"},          {1, "ttl:>=37;"},
      {1, "ttl:36-38;"},        {0, "ttl:!36-38;"},      {1, "ttl:&0xf0=0x20;"},   {0, "ttl:&0xf0!=0x20;"},
      {1, "dsize:<1kb;"},       {1, "tos:!x10;"},        {1, "dns.rcode:NOERROR;"}, {0, "dns.rcode:!noerror;"},
      {1, "dns.rcode:!3;"},     {1, "byte_test:1,<,-1,0;"},
  });
  expect_alerts(conversation({http_get("/a"), ""}), "alert http", {
      {1, "urilen:1<>3;"},      {0, "urilen:2<>4;"},     {1, "urilen:2<>3;"},
  });
}

TEST_P(StatelessKeywords, Headers) {
  const Route six = ipv6_route();
  const std::string call = hex("00000001 00000000 00000002 000186a0 00000002 00000003 00000000");
  const Traffic traffic = traffic_of({frame({}, tcp({}, {"S", 1, 0, 1, hex("01030307")})), udp_frame(call),
                                      frame({}, tcp({}, {"A", 2, 1}, hex("8000001c") + call)),
                                      frame({}, icmp({}, 8, 0, "ping")), frame(six, icmp(six, 2, 0, "quote"))});
  expect_alerts(traffic, "alert ip", {
      {1, "tcp.wscale:7;"},                {0, "tcp.wscale:<7;"},
      {1, "icmpv6.mtu:0x70009;"},          {1, "l3_proto:ipv6; ttl:64;"},
      {1, R"(icmpv4.hdr; content:"|0800|"; depth:2;)"},
      {1, R"(icmpv6.hdr; content:"|0200|"; depth:2;)"},
      {2, "rpc:100000,*,3;"},              {0, "rpc:100000,3;"},
      {4, is("ip.src", hex("0a000001"))},  {1, R"(ip.dst; content:"|20010db80001|"; bsize:16;)"},
      {1, R"(pcre:"/(p)(i)ng/, flow:a/b, pkt:c";)"},
  });
}

TEST_P(StatelessKeywords, Checksums) {
  const Route six = ipv6_route();
  Traffic traffic = traffic_of({frame({}, tcp({}, {"S"})), frame(six, tcp(six, {"S!"})), udp_frame("odd"),
                                udp_frame("a", six), frame(six, icmp(six, 128, 0, "ping")),
                                frame({}, icmp({}, 8, 0, "ping")), frame({}, icmp({}, 8, 0, "ping"))});
  std::string& damaged = traffic.frames.back().bytes;
  ++damaged.back();
  ++damaged[22];  // its time to live
  expect_alerts(traffic, "alert ip", {
      {3, "ipv4-csum:valid;"},     {1, "ipv4-csum:invalid;"},    {1, "tcpv4-csum:valid;"},  {0, "tcpv4-csum:invalid;"},
      {1, "tcpv6-csum:invalid;"},  {1, "udpv4-csum:valid;"},     {1, "udpv6-csum:valid;"},  {1, "icmpv6-csum:valid;"},
      {1, "icmpv4-csum:valid;"},   {1, "icmpv4-csum:invalid;"},
  });
  options.rules.trusts_checksums = true;
  expect_alerts(traffic, "alert ip", {{0, "ipv4-csum:invalid;"}, {1, "tcpv6-csum:valid;"}});
}

TEST_P(StatelessKeywords, FlowCounters) {
  Traffic traffic = traffic_of({udp_frame("a"), udp_frame("b"), udp_frame("c", Route{}.reversed())});
  traffic.wait(5);
  traffic.add(udp_frame("d"));
  expect_alerts(traffic, "alert udp", {
      {1, "flow.age:5;"},              {3, "flow.age:<1;"},
      {2, "flow.pkts_toserver:2;"},    {2, "flow.pkts:toclient,1;"},
      {1, "flow.pkts:both,3;"},        {3, "flow.pkts:either,1;"},
      {1, "flow.bytes_toserver:129;"}, {2, "flow.bytes:toclient,>0;"},
  });
}
// clang-format on

}  // namespace
}  // namespace baleen::test
