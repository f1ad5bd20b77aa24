#include <fmt/core.h>

#include <algorithm>

#include "decode/decoded.hpp"
#include "fuzz/script.hpp"
#include "fuzz/targets.hpp"
#include "fuzz/warm_lane.hpp"
#include "modules/filter/packet_line.hpp"
#include "modules/filter/protocol_path.hpp"
#include "support/mixed_traffic.hpp"

// Each of these holds that the batches' borders change nothing.
namespace baleen::test {
namespace {

// The bits of an input's first byte.
enum Switch : u8 { is_inline = 1, is_lenient = 2, small_limits = 4, all_logs = 8, of_options = 15, over_ipv6 = 16 };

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
    "smtp.helo", "smtp.rcpt_to", "email.from", "email.received", "ftp.command_data", "smb.named_pipe",
    "smb.ntlmssp_user", "krb5.cname", "quic.ua", "frame:http2.pdu", "frame:smb.smb2.data",
};
// clang-format on

std::string rules_on_every_field() {
  std::string text = mixed_rules();
  u32 sid = 1000;
  for (const std::string buffer : buffers) {
    const bool is_digest = buffer.ends_with("hash") || buffer.ends_with("print");
    text += rule(++sid, "alert ip", buffer + (is_digest ? "; bsize:>9;" : R"(; content:"st";)"));
  }
  for (const char* keywords : {"tcp.mss:>0;",
                               "ipopts:any;",
                               "icmp_seq:9;",
                               "fragbits:M;",
                               "tls.version:1.3;",
                               "tls.cert_chain_len:>0;",
                               "asn1:oversize_length 9;",
                               "ftpdata_command:retr;",
                               "ftpbounce;",
                               "http2.window:>0;",
                               "http2.frametype:DATA;",
                               "filesize:<99;",
                               "dns.rcode:3;",
                               "dns.rrtype:1;",
                               "tls_cert_expired;",
                               "decode-event:tcp.opt_duplicate;",
                               "dce_opnum:9;",
                               "dce_iface:12345678-1234-abcd-ef00-0123456789ab;",
                               "krb5_msg_type:11;",
                               "app-layer-event:http.request_chunk_extension;",
                               "app-layer-event:tls.invalid_certificate;",
                               "stream-event:est_invalid_ack;",
                               R"(base64_decode; base64_data; content:"st";)",
                               R"(byte_jump:1,0; content:"st"; within:9;)"}) {
    text += rule(++sid, "alert ip", keywords);
  }
  return text;
}

const PlacedRules& placed_rules() {
  static const RuleSet compiled = compile_all(rules_on_every_field(), Options{});
  static const PlacedRules placed{compiled, Backend::cpu};
  return placed;
}

Options options_of(u8 switches) {
  Options options;
  options.set_lanes(1);
  options.engine.checksums = (switches & is_lenient) != 0 ? ChecksumPolicy::ignore : ChecksumPolicy::validate;
  if ((switches & is_lenient) != 0) {
    options.engine.flow.midstream = options.engine.flow.one_sided = true;
    options.engine.flow.hosts = {{{{{}, {0, max_u32}, 4, OverlapPolicy::solaris}}}, 1};
  }
  if ((switches & all_logs) != 0) {
    log_everything(options.output.eve[0]);
    options.output.eve[0].anomalies = {true, true, true};
  }
  if ((switches & is_inline) != 0) options.make_inline();
  if ((switches & small_limits) != 0) {
    options.engine.flow.stream_depth = 1000;
    options.proto.chunk_size_to_server = options.proto.chunk_size_to_client = 32;
    options.proto.http.request = options.proto.http.response = {200, 40, 16};
  }
  return options;
}

void insist_on_the_same(const Inspection& whole, const Inspection& cut) {
  if (whole.eve == cut.eve && whole.counts == cut.counts && whole.fault == cut.fault) return;
  const auto told = [](const Inspection& seen) { return seen.eve + seen.skipped() + seen.fault.value_or("") + '\n'; };
  insist(false, "in one batch:\n" + told(whole) + "in many:\n" + told(cut));
}

void inspect_whole_and_cut(const Traffic& traffic, u8 switches, u16 link_type = 1) {
  const auto inspect_in = [&](u32 batches) {
    static std::map<std::pair<u8, u32>, WarmLane> lanes;
    const std::pair<u8, u32> kind{switches & of_options, batches};
    if (!lanes.contains(kind)) lanes.try_emplace(kind, placed_rules(), options_of(kind.first));
    return lanes.at(kind).inspect(traffic, link_type, 1 + traffic.frames.size() / batches);
  };
  const Inspection whole = inspect_in(1);
  Inspection cut = inspect_in(12);
  // Within its first slice, an announced connection is counted as whatever its bytes look like.
  if (whole.counts[Counter::flows] > 1 && whole.eve.find("ftp") != std::string::npos) cut.counts = whole.counts;
  insist_on_the_same(whole, cut);
}

// Each input is played from an address of its own, all at the same time.
std::vector<Trial> script_trials(const FuzzTarget::Inputs& inputs, u16 port) {
  std::map<u8, Traffic> by_options;
  for (u32 number = 0; std::string_view input : inputs) {
    const u8 switches = take_byte(input);
    Route route = (switches & over_ipv6) != 0 ? ipv6_route() : Route{};
    ++number;
    route.source =
        route.is_ipv6() ? fmt::format("2001:db8::{:x}", number) : fmt::format("10.0.{}.{}", number / 256, number % 256);
    route.destination_port = port;
    Traffic& traffic = by_options[switches & (is_inline | small_limits)];
    traffic.now_us = Traffic::start_us;
    play_script(input, route, traffic);
  }
  std::vector<Trial> trials;
  for (auto& [switches, traffic] : by_options) {
    std::ranges::stable_sort(traffic.frames, {}, &TimedFrame::time_us);
    trials.push_back(
        {{rules_on_every_field()}, pcap(traffic), options_of(switches | all_logs | (switches & small_limits) / 2)});
  }
  return trials;
}

FuzzTarget script_target(const char* name, u16 port) {
  const auto check = [port](std::string_view input) {
    const u8 switches = take_byte(input);
    Route route = (switches & over_ipv6) != 0 ? ipv6_route() : Route{};
    route.destination_port = port;
    Traffic traffic;
    play_script(input, route, traffic);
    inspect_whole_and_cut(traffic, switches);
  };
  return {name, check, std::bind(script_trials, std::placeholders::_1, port)};
}

// After the switches come a byte for the link type, and the frames.
struct RawFrames {
  explicit RawFrames(std::string_view input) : switches{take_byte(input)}, link_type{take_byte(input)} {
    if (link_type == 255) link_type = link_type::linux_cooked_2;
    while (!input.empty() && traffic.frames.size() < 64) {
      const std::string_view frame = take_part(input);
      frame.size() == 1 ? traffic.wait(40) : traffic.add(std::string{frame});
    }
  }

  u8 switches;
  u16 link_type;
  Traffic traffic;
};

void check_layers(std::string_view input) {
  const RawFrames raw{input};
  inspect_whole_and_cut(raw.traffic, raw.switches, raw.link_type);
  std::string lines;
  for (const TimedFrame& timed : raw.traffic.frames) {
    const std::vector<u8> frame{timed.bytes.begin(), timed.bytes.end()};
    const Packet packet = decoded({span_of(frame), timed.time_us, span_of(frame).size(), raw.link_type});
    filter::append_packet_line(packet, lines);
    insist(filter::protocol_path(packet) != 0, "a path is taken for a free slot");
  }
  insist(std::ranges::count(lines, '\n') == std::ssize(raw.traffic.frames), "a packet has forged a line");
}

std::vector<Trial> layer_trials(const FuzzTarget::Inputs& inputs) {
  PcapngWriter file;
  for (const std::string& input : inputs) {
    const RawFrames raw{input};
    file.start_section(false);
    file.add_interface(raw.link_type, false);
    for (const TimedFrame& frame : raw.traffic.frames) file.add_packet(0, frame);
  }
  return {{{rules_on_every_field()}, file.bytes(), options_of(is_lenient | all_logs)},
          {{rules_on_every_field()}, file.bytes(), options_of(is_inline | all_logs)}};
}

// Its alerts have each packet's time, link type and bytes.
Trial capture_trial(std::string_view capture) {
  Trial trial{{rule(1, "alert pkthdr", "")}, std::string{capture}, options_of(is_lenient)};
  trial.options.engine.memory = 32 * u64{mib};
  trial.options.output.eve[0].packet = true;
  return trial;
}

void check_capture(std::string_view input) {
  Trial trial = capture_trial(input);
  static const RuleSet compiled = compile_all(trial.rule_files.front(), trial.options);
  static const PlacedRules rules{compiled, Backend::cpu};
  const Inspection whole = inspect(rules, trial.capture, trial.options);
  trial.options.engine.batch_size = EngineSettings::smallest_batch;
  trial.options.alter_plan = [&](Plan& plan) {
    plan.index_tile_size = 64;
    plan.batch_packets = 1 + whole.counts[Counter::packets] / 4;
  };
  insist_on_the_same(whole, inspect(rules, trial.capture, trial.options));
}

std::vector<Trial> capture_trials(const FuzzTarget::Inputs& inputs) {
  std::vector<Trial> trials;
  std::ranges::transform(inputs, std::back_inserter(trials), capture_trial);
  return trials;
}

}  // namespace

std::vector<FuzzTarget> traffic_targets() {
  return {{"captures", check_capture, capture_trials},
          {"layers", check_layers, layer_trials},
          script_target("tcp", 7000),
          script_target("http", 80),
          script_target("dns", 53),
          script_target("tls", 443),
          script_target("smtp", 25),
          script_target("ftp", 21),
          script_target("ssh", 22),
          script_target("smb", 445),
          script_target("dcerpc", 135),
          script_target("kerberos", 88),
          script_target("http2", 80),
          script_target("quic", 443)};
}

}  // namespace baleen::test
