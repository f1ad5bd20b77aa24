#include "overload/workloads.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <functional>
#include <map>
#include <random>

#include "base/error.hpp"
#include "decode/packet.hpp"
#include "fast_patterns.hpp"
#include "make_trace/segments.hpp"

namespace baleen::bench {
namespace {

using namespace tcp_flag;

class Talk {
 public:
  explicit Talk(u16 port = 80) : port_{port}, flow_{handshake(port)} { add(true, ack, ""); }

  // It is acknowledged at its end, and after each `window` segments.
  Talk& send(bool from_client, std::string_view text, u32 segment_size = 1400, u32 window = 2) {
    for (size_t at = 0, count = 1; at < text.size(); at += segment_size, ++count) {
      add(from_client, ack, text.substr(at, segment_size));
      if (count % window == 0 || at + segment_size >= text.size()) add(!from_client, ack, "");
    }
    return *this;
  }
  Talk& ask(std::string_view text) { return send(true, text); }
  Talk& answer(std::string_view text) { return send(false, text); }

  // None of it follows on what came before, and so none is acknowledged.
  Talk& scatter(std::string_view piece, u32 count) {
    for (u32 i = 0; i < count; ++i) {
      ++next_[0];
      add(true, ack, piece);
    }
    return *this;
  }

  Talk& pause(double seconds) {
    seconds_ += seconds;
    return *this;
  }

  Flow left_open() const { return flow_; }
  Flow closed() {
    for (const bool from_client : {true, false}) {
      add(from_client, fin | ack, "");
      ++next_[from_client ? 0 : 1];
    }
    add(true, ack, "");
    return flow_;
  }

 private:
  void add(bool from_client, u8 flags, std::string_view payload) {
    u32& own = next_[from_client ? 0 : 1];
    flow_.push_back(tcp_packet(from_client, flags, own, next_[from_client ? 1 : 0], bytes_of(payload), port_));
    flow_.back().seconds = seconds_;
    own += payload.size();
  }

  u16 port_;
  Flow flow_;
  u32 next_[2] = {1, 1};
  double seconds_ = 0;
};

std::string times(u32 count, std::string_view text) {
  return fmt::to_string(fmt::join(std::vector<std::string_view>(count, text), ""));
}

std::string request_for(std::string_view target, std::string_view headers = "") {
  return fmt::format("GET {} HTTP/1.1\r\nHost: www.example.com\r\n{}\r\n", target, headers);
}

std::string response_with(std::string_view body, std::string_view headers = "") {
  return fmt::format("HTTP/1.1 200 OK\r\n{}Content-Length: {}\r\n\r\n{}", headers, body.size(), body);
}

std::string deflated(std::string_view plain) {
  uLongf size = compressBound(plain.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size, bytes_of(plain).data(), plain.size(), Z_BEST_COMPRESSION);
  return packed.substr(0, size);
}

// Words that are drawn at random until the text has the size.
std::string drawn_from(const std::vector<std::string>& words, size_t size, std::mt19937& random) {
  std::string text;
  while (text.size() < size) text += words[random() % words.size()];
  return text.substr(0, size);
}

Workload dense_patterns(const std::string& rule_file) {
  const std::vector<std::string> patterns = fast_patterns(rule_file, Searched::all_buffers, true);
  std::vector<std::string> plain{"/"};
  std::ranges::copy_if(patterns, std::back_inserter(plain), [](const std::string& pattern) {
    return std::ranges::all_of(pattern, [](char letter) { return letter > ' ' && letter < 0x7f; });
  });
  if (patterns.empty()) throw Error(rule_file + " has no rule with a content");
  std::mt19937 random{1};
  Workload dense{{}, 20'000, 256};
  while (dense.flows.size() < 200) {
    const std::string target = '/' + drawn_from(plain, 1000, random);
    const std::string agent = "User-Agent: " + drawn_from(plain, 300, random) + "\r\n";
    dense.flows.push_back(
        Talk{}.ask(request_for(target, agent)).answer(response_with(drawn_from(patterns, 24'000, random))).closed());
  }
  return dense;
}

// Writing a trace adds the outer addresses to a packet's checksum. Here that lands in the innermost source address,
// which gives each copy a flow of its own.
Template in_tunnels(u32 depth) {
  constexpr u32 header_size = 20;
  Template packet = tcp_packet(true, syn, 0, 0);
  const std::vector<u8> header{&packet.frame[ethernet_size], &packet.frame[ethernet_size + header_size]};
  for (u32 level = 0; level < depth; ++level) {
    packet.frame[ethernet_size + 12] = packet.frame[ethernet_size + 16] = 10;
    packet.frame.insert(packet.frame.begin() + ethernet_size, header.begin(), header.end());
    write_16(&packet.frame[ethernet_size + 2], packet.frame.size() - ethernet_size);
    packet.frame[ethernet_size + 9] = 4;
  }
  packet.prepare_checksums(ethernet_size + header_size, 0, ip_protocol::tcp);
  packet.checksum_at = ethernet_size + depth * header_size + 14;
  return packet;
}

Workload deep_tunnels() {
  Workload deep{{}, 4'000'000, 1};
  for (const u32 depth : {3, 7, 16, 64}) deep.flows.push_back({in_tunnels(depth)});
  return deep;
}

Workload prose() {
  std::mt19937 random{1};
  const std::vector<std::string> words{"the ", "user=", "12 ",   "select ", "page.", "2025-",
                                       "<a>",  "from ", "mail@", "x/",      "\r\n"};
  Workload text{{}, 20'000, 256};
  while (text.flows.size() < 16) text.flows.push_back(Talk{bulk_port}.ask(drawn_from(words, 28'000, random)).closed());
  return text;
}

Workload costly_subjects() {
  const std::string subject = "key=" + times(300, "aaa ") + times(180, "a") + '!';
  return {{Talk{bulk_port}.ask(subject).closed()}, 20'000, 256};
}

}  // namespace

Workload workload_named(const std::string& name, const std::string& rule_file) {
  const std::string request = request_for("/index.html");
  const std::string filler = "X-Filler: " + times(50, "a") + "\r\n";
  // clang-format off
  const std::map<std::string, std::function<Workload()>> makers{
      {"half-open",         [&] { return Workload{{{handshake(80).front()}}, 50'000'000, 1}; }},
      {"established",       [&] { return Workload{{Talk{}.ask(request).left_open()}, 10'000'000, 4096}; }},
      {"one-byte-segments", [&] { return Workload{{Talk{}.send(true, request_for("/", times(32, filler)), 1, 8)
                                                       .send(false, response_with(times(8000, "b")), 1, 8).closed()}, 2000, 256}; }},
      {"holes",             [&] { return Workload{{Talk{}.scatter(times(100, "h"), 500).left_open()}, 20'000, 4096}; }},
      {"endless-headers",   [&] { return Workload{{Talk{}.ask("GET / HTTP/1.1\r\n" + times(16'000, filler)).left_open()}, 2000, 1000}; }},
      {"pipelined",         [&] { return Workload{{Talk{}.ask(times(5000, request)).answer(times(5000, response_with(""))).closed()}, 1000, 256}; }},
      {"compressed-bodies", [&] { return Workload{{Talk{}.ask(request).answer(response_with(deflated(std::string(mib, 'z')),
                                                       "Content-Encoding: deflate\r\n")).closed()}, 200'000, 4096}; }},
      {"deep-tunnels",      deep_tunnels},
      {"dense-patterns",    [&] { return dense_patterns(rule_file); }},
      {"costly-regex",      costly_subjects},
      {"bare-regex",        prose},
      {"alert-flood",       [&] { return Workload{{Talk{bulk_port}.send(true, times(100, "alarming words "), 15).closed()}, 5000, 256}; }},
  };
  // clang-format on
  if (!makers.contains(name)) throw Error("there is no workload named " + name);
  return makers.at(name)();
}

Flow marked_session() {
  const std::string request = request_for("/marked-session");
  return Talk{}
      .pause(0.2)
      .ask(request.substr(0, 10))
      .pause(0.2)
      .ask(request.substr(10))
      .answer(response_with(""))
      .closed();
}

}  // namespace baleen::bench
