#include <cstdlib>
#include <iostream>

#include "modules/detect/placed_rules.hpp"
#include "support/dialogue_samples.hpp"
#include "support/harness.hpp"
#include "support/messages.hpp"
#include "support/mixed_traffic.hpp"

// An input that starts like a capture is one. Any other is a script, which gets past checksums and handshakes to the
// parsers: a byte of switches, then steps parted by ~~, each a letter and its payload.
namespace baleen::test {
namespace {

enum Switch : u8 {
  is_inline = 1,
  midstream = 2,
  on_dns_port = 4,
  over_ipv6 = 8,
  small_limits = 16,
  all_logs = 32,
  one_sided = 64,
  to_solaris = 128
};

// clang-format off
constexpr const char* buffers[] = {
    "ipv4.hdr", "ipv6.hdr", "tcp.hdr", "udp.hdr", "http.method", "http.uri", "http.uri.raw", "http.protocol",
    "http.request_line", "http.response_line", "http.stat_code", "http.stat_msg", "http.header", "http.header.raw",
    "http.header_names", "http.request_header", "http.response_header", "http.start", "http.host", "http.host.raw",
    "http.user_agent", "http.cookie", "http.referer", "http.accept", "http.accept_enc", "http.accept_lang",
    "http.connection", "http.content_type", "http.content_len", "http.location", "http.server", "http.request_body",
    "http.response_body", "file.data", "dns.query", "dns.queries.rrname", "dns.answers.rrname",
    "dns.authorities.rrname", "dns.additionals.rrname", "dns.response.rrname", "tls.sni", "tls.random",
    "tls.random_time", "tls.random_bytes", "tls.certs", "tls.cert_subject", "tls.cert_issuer", "tls.cert_serial",
    "tls.cert_fingerprint", "tls.subjectaltname", "ja3.string", "ja3.hash", "ja3s.string", "ja3s.hash",
    "http.uri; url_decode", "http.header; compress_whitespace", "file.data; strip_whitespace",
    "dns.query; dotprefix; to_lowercase", "ja4.hash", "tls.alpn", "file.name", "frame:http1.response", "frame:tls.pdu",
    "frame:dns.pdu", "http.request_body; from_base64", "http.request_body; gunzip", "http.uri; to_sha256", "icmpv4.hdr",
    "ssh.software", "ssh.hassh.string", "frame:ssh.record.data", "email.subject", "email.url", "frame:smtp.data",
    "ftp.reply", "smb.share", "dce_stub_data", "krb5.sname", "http2.header_name", "quic.sni", "quic.cyu.string",
};
// clang-format on

RuleSet compile_fixed_rules() {
  std::string text = mixed_rules();
  u32 sid = 1000;
  for (const std::string buffer : buffers)
    text +=
        rule(++sid, "alert ip",
             buffer + (buffer.ends_with("hash") || buffer.ends_with("print") ? "; bsize:>9;" : R"(; content:"e";)"));
  for (const char* keywords :
       {"tcp.mss:>0;", "ipopts:any;", "icmp_seq:9;", "fragbits:M;", "tls.version:1.3;", "tls.cert_chain_len:>0;",
        "asn1:oversize_length 9;", "ftpdata_command:retr;", "http2.window:>0;", "http2.frametype:DATA;",
        "filesize:<99;", "dns.rcode:3;", "dns.rrtype:1;", "tls_cert_expired;", "decode-event:tcp.opt_duplicate;",
        "app-layer-event:http.request_chunk_extension;", "app-layer-event:tls.invalid_certificate;",
        R"(base64_decode; base64_data; content:"e";)", R"(byte_jump:1,0; content:"e"; within:9;)"}) {
    text += rule(++sid, "alert ip", keywords);
  }
  RuleSet rules = compile_rules({{"fixed.rules", text}}, {});
  if (!rules.skipped.empty()) throw Error(rules.skipped.front().cause);
  return rules;
}

class Script {
 public:
  explicit Script(u8 switches) : route_{route_of(switches)}, connection_{traffic_, route_} { connection_.open(); }

  const Traffic& play(std::string_view steps) {
    for (u32 left = 64; left > 0 && !steps.empty(); --left) {
      const std::string_view step = steps.substr(0, steps.find("~~", 1));
      play_step(step[0], step.substr(1));
      steps.remove_prefix(lesser(step.size() + 2, steps.size()));
    }
    return traffic_;
  }

 private:
  static Route route_of(u8 switches) {
    Route route = (switches & over_ipv6) != 0 ? ipv6_route() : Route{};
    route.destination_port = (switches & on_dns_port) != 0 ? 53 : 7000;
    return route;
  }

  void play_step(char letter, std::string_view payload) {
    const Side side = std::string_view{"<{)SU"}.find(letter) == std::string_view::npos ? from_client : from_server;
    if (letter == '>' || letter == '<') connection_.send(side, payload);
    if (letter == '}' || letter == '{') connection_.send_unruly(side, payload, random_);
    if (letter == '(' || letter == ')') connection_.lose(side, payload.size());
    if (letter == 's' || letter == 'S') add_segment(side, payload);
    if (letter == 'u' || letter == 'U') traffic_.add(udp_frame(payload, letter == 'u' ? route_ : route_.reversed()));
    if (letter == 'z')
      connection_.send(from_server, http_ok_chunked(packed(payload), 50, "Content-Encoding: gzip\r\n"));
    if (letter == 'd' || letter == 'D') play_dialogue(payload, letter == 'D');
    if (letter == 'q' || letter == 'Q') {
      const QuicSender sender = letter == 'q' ? QuicSender::client : QuicSender::server;
      traffic_.add(udp_frame(quic_initial(sender, 0, std::string{payload.substr(0, 1200)}),
                             letter == 'q' ? route_ : route_.reversed()));
    }
    if (letter == 'f') traffic_.add(std::string{payload});
    if (letter == 'w') traffic_.wait(31 * payload.size());
    if (letter == 'c') connection_.close();
  }

  // A byte picks a sample. Each three after it give a turn, a place in that, and the byte to put there.
  void play_dialogue(std::string_view step, bool is_unruly) {
    static const std::vector<Turns> samples = sample_dialogues("some NEEDLE");
    Cursor in{bytes_of(step)};
    Turns turns = samples[in.byte() % samples.size()];
    while (in.rest.size() >= 3) {
      std::string& turn = turns[in.byte() % turns.size()];
      const u32 at = in.byte();
      const auto byte = static_cast<char>(in.byte());
      if (at < turn.size()) turn[at] = byte;
    }
    for (size_t i = 0; i < turns.size(); ++i) {
      const Side side = i % 2 == 0 ? from_client : from_server;
      is_unruly ? connection_.send_unruly(side, turns[i], random_) : connection_.send(side, turns[i]);
    }
  }

  // Three bytes give the flags and the two numbers.
  void add_segment(Side side, std::string_view step) {
    if (step.size() < 3) return;
    TcpHeader header{"", static_cast<u8>(step[1]), static_cast<u8>(step[2])};
    for (u32 bit = 0; bit < 5; ++bit) {
      if ((step[0] >> bit & 1) != 0) header.flags += "FSRA!"[bit];
    }
    connection_.add_segment(side, header, step.substr(3));
  }

  Traffic traffic_;
  Route route_;
  Connection connection_;
  Random random_{1};
};

Options options_of(u8 switches) {
  Options options;
  options.set_lanes(1);
  options.engine.checksums = ChecksumPolicy::validate;
  options.engine.flow.midstream = (switches & midstream) != 0;
  options.packet_alert_max = max_u32;
  options.engine.flow.one_sided = (switches & one_sided) != 0;
  if ((switches & to_solaris) != 0) options.engine.flow.hosts = {{{{{}, {0, max_u32}, 4, OverlapPolicy::solaris}}}, 1};
  if ((switches & all_logs) != 0) log_everything(options.output.eve[0]);
  if ((switches & is_inline) != 0) options.make_inline();
  if ((switches & small_limits) != 0) {
    options.engine.flow.stream_depth = 1000;
    options.proto.chunk_size_to_server = options.proto.chunk_size_to_client = 32;
    options.proto.http.request = options.proto.http.response = {200, 40, 16};
  }
  return options;
}

void inspect_in_two_batch_sizes(const std::string& capture, Options options) {
  static const RuleSet compiled = compile_fixed_rules();
  static const PlacedRules rules{compiled, Backend::cpu};
  const Inspection whole = inspect(rules, capture, options);
  options.engine.batch_size = EngineSettings::smallest_batch;
  options.alter_plan = [&](Plan& plan) {
    plan.index_tile_size = 64;
    plan.batch_packets = 1 + whole.counts[Counter::packets] / 16;
  };
  const Inspection cut = inspect(rules, capture, options);
  if (whole.eve == cut.eve && whole.counts == cut.counts && whole.fault == cut.fault) return;
  for (const Inspection* seen : {&whole, &cut})
    std::cerr << seen->summary() << " | " << seen->skipped() << " | " << seen->fault.value_or("") << '\n';
  std::abort();
}

void fuzz(std::string_view input) {
  if (input.empty()) return;
  for (const char* magic : {"\xd4\xc3", "\x4d\x3c", "\xa1\xb2", "\x0a\x0d"}) {
    if (!input.starts_with(magic)) continue;
    Options options = options_of(midstream | all_logs);
    options.engine.checksums = ChecksumPolicy::ignore;
    return inspect_in_two_batch_sizes(std::string{input}, options);
  }
  inspect_in_two_batch_sizes(pcap(Script(input[0]).play(input.substr(1))), options_of(input[0]));
}

}  // namespace
}  // namespace baleen::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  baleen::test::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
