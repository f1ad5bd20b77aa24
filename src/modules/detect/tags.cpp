#include "modules/detect/tags.hpp"

namespace baleen {
namespace {

// A host loses its tags after this much silence.
constexpr u64 host_silence_us = 600 * microseconds_per_second;

}  // namespace

bool Tags::admit(const Event& packet, u32 frame_size) {
  const bool by_source = admit_for_host(packet, packet.ends.source, frame_size);
  const bool by_destination =
      !(packet.ends.destination == packet.ends.source) && admit_for_host(packet, packet.ends.destination, frame_size);
  const auto session = sessions_.find(packet.totals.first_packet);
  const bool by_session =
      session != sessions_.end() && session->second.reach.covers(TagPosition::of(packet.totals, packet.stamp.time_us));
  if (by_session) session->second.last_us = packet.stamp.time_us + flow_state_lifetime_us;
  return by_source || by_destination || by_session;
}

bool Tags::admit_for_host(const Event& packet, Address address, u32 frame_size) {
  const auto known = hosts_.find(host_key(packet.ends, address));
  if (known == hosts_.end()) return false;
  Tagged& host = known->second;
  const u64 now_us = packet.stamp.time_us;
  ++host.packets;
  host.bytes += frame_size;
  if (now_us > host.last_us || !host.reach.covers(TagPosition::of(host.packets, host.bytes, now_us))) {
    hosts_.erase(known);
    return false;
  }
  host.last_us = now_us + host_silence_us;
  return true;
}

void Tags::start(const Event& match, std::span<const Tag> tags, u32 frame_size) {
  const u64 now_us = match.stamp.time_us;
  for (const Tag& tag : tags) {
    if (tag.scope != Tag::Scope::session) {
      hosts_.forget_expired(now_us);
      const Address address = tag.scope == Tag::Scope::source ? match.ends.source : match.ends.destination;
      Tagged& host = hosts_.try_emplace(host_key(match.ends, address), Tagged{.bytes = frame_size}).first->second;
      host.reach.extend(tag, TagPosition::of(host.packets, host.bytes, now_us), frame_size);
      host.last_us = now_us + host_silence_us;
    } else if (match.has_flow() && frame_size != 0) {
      sessions_.forget_expired(now_us);
      Tagged& session = sessions_[match.totals.first_packet];
      session.reach.extend(tag, TagPosition::of(match.totals, now_us), frame_size);
      session.last_us = now_us + flow_state_lifetime_us;
    }
  }
}

}  // namespace baleen
