#include "support/mixed_traffic.hpp"

#include <algorithm>

#include "support/messages.hpp"

namespace baleen::test {
namespace {

class FlowMaker {
 public:
  FlowMaker(u64 seed, u32 index) : random_{seed << 32 | index}, index_{index} {
    const std::string host = std::to_string(1 + random_.below(12));
    route_ = random_.one_in(4) ? Route{"2001:db8::" + host, "2001:db8:1::2"} : Route{"10.0.0." + host};
    route_.source_port = static_cast<u16>(10000 + index);
    route_.id = static_cast<u16>(index * 601);
    if (random_.one_in(5)) route_.vlans = {7};
    if (random_.one_in(3)) route_.ipv6_extensions = {0, 60};
    traffic_.wait(random_.below(40) * 30);
  }

  Traffic make() {
    switch (index_ % 8) {
      case 0:
      case 1:
        add_connections(80, &FlowMaker::talk_http);
        break;
      case 2:
        add_connections(443, &FlowMaker::talk_tls);
        break;
      case 3:
        add_connections(53, &FlowMaker::talk_dns);
        break;
      case 4:
      case 5:
        add_connections(7000, &FlowMaker::talk_raw);
        break;
      case 6:
        add_dns_datagrams();
        break;
      default:
        add_other_datagrams();
    }
    return std::move(traffic_);
  }

 private:
  std::string text(u32 size) {
    std::string result = random_.text(size);
    for (u32 words = random_.below(4); words > 0; --words)
      result.insert(random_.below(size + 1), random_.pick({"NEEDLE", "needle-42-42", "LOGIN", "SECRET"}));
    return result;
  }

  std::string name() {
    return random_.pick({"www.", "mail.", ""}) + std::string{random_.pick({"bad.test", "ok.test"})};
  }

  void send(Connection& connection, Side side, std::string_view data) {
    if (random_.one_in(40)) traffic_.wait(random_.pick({5, 70, 700}));
    if (random_.one_in(20)) {
      const u32 before = random_.below(data.size());
      const u32 lost = random_.between(1, lesser<size_t>(data.size() - before, 2000));
      connection.send(side, data.substr(0, before)).lose(side, lost);
      data.remove_prefix(before + lost);
    }
    random_.one_in(2) ? connection.send_unruly(side, data, random_) : connection.send(side, data);
  }

  void add_connections(u16 port, void (FlowMaker::*talk)(Connection&)) {
    route_.destination_port = port;
    for (u32 left = random_.pick({1, 1, 2}); left > 0; --left) {
      const u32 initial = random_.one_in(4) ? max_u32 - random_.below(300) : random_.below(max_u32);
      Connection connection{traffic_, route_, initial, initial ^ 0x55};
      if (!random_.one_in(15)) connection.open();
      (this->*talk)(connection);
      if (!random_.one_in(4)) connection.close();
      traffic_.wait(random_.pick({0, 0, 100, 700}));
      route_.id += 300;
    }
  }

  void talk_http(Connection& connection) {
    for (u32 left = random_.between(1, 3); left > 0; --left) {
      const std::string target = random_.pick({"/", "/a/../%61dmin?id=77", "/login", "/login", "/drop", "/pass"});
      const std::string headers = random_.pick({"", "User-Agent: probe/1\r\n", "Cookie: id=NEEDLE\r\n"});
      const std::string upload = text(random_.one_in(8) ? 40'000 : 200);
      send(connection, from_client, random_.one_in(3) ? http_post(target, upload, headers) : http_get(target, headers));

      std::string body = text(random_.pick({50, 50, 900, 900, 900, 5000, 5000, 60'000, 130'000}));
      const bool compress = random_.one_in(2);
      const std::string coding = compress ? "Content-Encoding: gzip\r\n" : "";
      if (compress) body = packed(body, Packing::gzip, 1);
      send(connection, from_server,
           random_.one_in(2) ? http_ok(body, coding) : http_ok_chunked(body, random_.between(20, 5000), coding));
    }
  }

  void talk_tls(Connection& connection) {
    const std::string server = name();
    send(connection, from_client, tls_client_hello(server));
    send(connection, from_server, tls_server_flight(certificate(server), random_.pick({100, 16384})));
    for (const Side side : {from_client, from_server}) send(connection, side, tls_application_data(text(2000)));
  }

  void talk_dns(Connection& connection) {
    for (u32 left = random_.between(1, 3); left > 0; --left) {
      const std::string asked = name();
      send(connection, from_client, sized(2, dns_query(asked)));
      send(connection, from_server, sized(2, dns_response(asked, "cdn.test")));
    }
  }

  void talk_raw(Connection& connection) {
    for (u32 left = random_.between(1, 6); left > 0; --left) {
      const std::string message = random_.pick({"HELLO ", "#"}) + text(random_.pick({10, 300, 6000}));
      send(connection, random_.pick({from_client, from_server}), message);
    }
  }

  void add_dns_datagrams() {
    route_.destination_port = 53;
    for (u32 left = random_.between(1, 6); left > 0; --left) {
      const std::string asked = name();
      traffic_.add(udp_frame(dns_query(asked), route_));
      traffic_.add(udp_frame(dns_response(asked, "cdn.test"), route_.reversed()));
      traffic_.wait(random_.pick({0, 0, 10, 400}));
    }
  }

  void add_other_datagrams() {
    for (u32 left = random_.between(1, 6); left > 0; --left, ++route_.id) {
      const std::string payload = text(random_.pick({20, 3000}));
      const Transport transport =
          random_.one_in(2) ? udp(route_, payload) : icmp(route_, route_.is_ipv6() ? 128 : 8, 0, payload);
      for (std::string& part : fragments(route_, transport, 1200)) {
        if (random_.one_in(10)) part.resize(random_.below(part.size()));
        traffic_.add(std::move(part));
      }
      traffic_.wait(random_.pick({0, 0, 40}));
    }
  }

  Random random_;
  u32 index_;
  Route route_;
  Traffic traffic_;
};

}  // namespace

Traffic mixed_traffic(u64 seed, u32 flows) {
  Traffic all;
  for (u32 index = 0; index < flows; ++index) {
    for (TimedFrame& timed : FlowMaker{seed, index}.make().frames) all.frames.push_back(std::move(timed));
  }
  std::ranges::stable_sort(all.frames, {}, &TimedFrame::time_us);
  return all;
}

std::string mixed_rules() {
  return R"(
alert tcp any any -> any any (content:"NEEDLE"; sid:1;)
alert tcp any any -> any 7000 (flow:established,to_server; content:"HELLO "; depth:6; sid:2;)
alert tcp any any -> any any (content:"needle"; pcre:"/^-(\d+)-\1/R"; sid:3;)
alert tcp-pkt any any -> any any (content:"SECRET"; dsize:>100; sid:4;)
alert tcp any any <> any 7000 (content:"LOGIN"; flowbits:set,in; flowbits:noalert; sid:100;)
alert tcp any any <> any 7000 (flowbits:isset,in; content:"SECRET"; flowbits:unset,in; sid:5;)
alert tcp any any -> any any (flags:S; threshold:type threshold, track by_src, count 2, seconds 300; sid:6;)
alert http any any -> any any (http.uri; content:"/admin?"; startswith; pcre:"/id=\d+$/"; sid:7;)
alert http any any -> any any (http.uri; content:"/login"; flowbits:set,login; sid:8;)
alert http any any -> any any (flowbits:isset,login; http.stat_code; content:"200"; sid:9;)
alert http any any -> any any (http.user_agent; content:"PROBE"; nocase; \
  threshold:type limit, track by_dst, count 2, seconds 120; sid:10;)
alert http any any -> any any (http.cookie; content:"NEEDLE"; sid:11;)
alert http any any -> any any (http.method; content:"POST"; http.request_body; pcre:"/NEEDLE|LOGIN|SECRET/"; sid:12;)
alert http any any -> any any (flow:to_client; file.data; content:"needle"; nocase; sid:13;)
alert http any any -> any any (http.header; content:"gzip"; file.data; content:"SECRET"; sid:14;)
drop http any any -> any any (http.uri; content:"/drop"; sid:15;)
pass http any any -> any any (http.uri; content:"/pass"; sid:101;)
alert tls any any -> any any (tls.sni; dotprefix; content:".bad.test"; endswith; sid:16;)
alert tls any any -> any any (tls.cert_subject; content:"ok.test"; tls.cert_serial; content:"01:A2"; sid:17;)
alert dns any any -> any any (dns.query; content:"bad.test"; sid:18;)
alert dns any any -> any any (dns.response.rrname; content:"cdn."; \
  detection_filter:track by_rule, count 2, seconds 600; sid:19;)
alert udp any any -> any !53 (content:"e"; nocase; byte_test:1,>,100,0,relative; sid:20;)
alert icmp any any -> any any (dsize:>2000; sid:21;)
alert ip 10.0.0.0/30 any -> any any (sid:22;)
alert ip !10.0.0.0/30 any -> any 53 (threshold:type both, track by_flow, count 3, seconds 60; sid:23;)
drop tcp any any <> any 7000 (content:"needle-"; sid:24;)
alert tcp any any -> any any (flags:F+; stream_size:server,>,5000; sid:25;)
alert http any any -> any any (content:"GET /"; http.host; content:"example.com"; sid:26;)
)";
}

}  // namespace baleen::test
