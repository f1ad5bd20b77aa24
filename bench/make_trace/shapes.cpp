#include "make_trace/shapes.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "base/error.hpp"
#include "decode/packet.hpp"

namespace baleen::bench {
namespace {

using namespace tcp_flag;

// The ends of the frames that are long enough for those to be all payload.
std::vector<Bytes> frame_tails(const Source& source, u32 size) {
  std::vector<Bytes> tails;
  for (const Flow& flow : source.flows) {
    for (const Template& packet : flow) {
      const Bytes frame = span_of(packet.frame);
      if (frame.size() >= size + tcp_headers_size) tails.push_back(frame.from(frame.size() - size));
    }
  }
  if (tails.empty())
    throw Error("the first capture holds no packet with " + std::to_string(size) + " bytes of payload");
  return tails;
}

}  // namespace

std::vector<Event> replay(const std::vector<Source>& sources, double bytes, double bits_per_second, u64 seed) {
  std::vector<double> weights;
  for (const Source& source : sources) weights.push_back(source.weight);
  std::mt19937_64 random{seed};
  std::discrete_distribution<size_t> pick{weights.begin(), weights.end()};
  std::uniform_real_distribution<double> when{0, bytes * 8 / bits_per_second};
  std::vector<Event> events;
  for (u32 instance = 0; bytes > 0;) {
    for (const Flow& flow : sources[pick(random)].flows) {
      const double start = when(random);
      ++instance;
      for (const Template& packet : flow) {
        events.push_back({static_cast<u32>((start + packet.seconds) * 1e6), instance, &packet});
        bytes -= static_cast<double>(packet.frame.size());
      }
    }
  }
  std::ranges::stable_sort(events, {}, &Event::microseconds);
  return events;
}

std::vector<Event> elephant(const std::vector<Source>& sources, double bytes, Flow& store) {
  constexpr u32 segment_size = 1300;
  enum Place : u32 { opening, answer, acknowledgement, last_line, ending, first_segment };
  const Bytes marker = bytes_of("uid=0(root) gid=0(root)\n");
  store = handshake();
  store.insert(store.end(),
               {tcp_packet(true, ack, 1, 0), tcp_packet(false, ack, 0, 1, marker), tcp_packet(false, fin | ack, 0, 1)});
  for (const Bytes tail : frame_tails(sources.front(), segment_size))
    store.push_back(tcp_packet(false, ack, 0, 1, tail));

  std::vector<Event> events{{0, 1, &store[opening]}, {0, 1, &store[answer]}};
  u64 sent = 0;
  const auto add = [&](size_t place, u32 controls = 1) {
    const double microseconds = static_cast<double>(sent) * 8e6 / link_bits_per_second;
    events.push_back({static_cast<u32>(microseconds), 1, &store[place], static_cast<u32>(sent + controls)});
  };
  add(acknowledgement);
  for (size_t i = 0; static_cast<double>(sent) < bytes; ++i) {
    add(first_segment + i % (store.size() - first_segment));
    sent += segment_size;
    if (i % 2 == 1) add(acknowledgement);
  }
  add(last_line);
  sent += marker.size();
  add(acknowledgement);
  add(ending);
  add(acknowledgement, 2);
  return events;
}

Source in_frames_of(u32 frame_size, const std::vector<Source>& sources) {
  constexpr u32 connections = 16;
  constexpr u32 frames_each = 100;
  std::vector<u8> payloads;
  for (const Flow& flow : sources.front().flows) {
    for (const Template& packet : flow)
      payloads.insert(payloads.end(), packet.frame.begin() + packet.payload_at, packet.frame.end());
  }
  if (payloads.empty()) throw Error("the first capture holds no payload");
  Source result;
  for (size_t taken = 0; result.flows.size() < connections;) {
    Flow flow = handshake();
    u32 next[2] = {1, 1};
    for (u32 i = 0; i < frames_each; ++i) {
      std::vector<u8> payload(frame_size - tcp_headers_size);
      for (u8& byte : payload) byte = payloads[taken++ % payloads.size()];
      flow.push_back(tcp_packet(i % 2 == 0, ack, next[i % 2], next[1 - i % 2], span_of(payload)));
      flow.back().seconds = 1e-3 * (i + 1);
      next[i % 2] += payload.size();
    }
    result.flows.push_back(std::move(flow));
  }
  return result;
}

}  // namespace baleen::bench
