#pragma once

#include "decode/decode.hpp"

// A rewritten packet is a copy, since streams and other lanes may still read the frame that came.
namespace baleen::chain {

BALEEN_HD inline u32 get_be16(const u8* at) { return u32{at[0]} << 8 | at[1]; }

BALEEN_HD inline void set_be16(u8* at, u32 value) {
  at[0] = static_cast<u8>(value >> 8);
  at[1] = static_cast<u8>(value);
}

BALEEN_HD inline u32 ip_length_at(const Packet& packet) {
  return packet.ip_offset + (packet.ends.ip_version == 4 ? 2 : 4);
}

// The length is 0 where a card was left to cut the packet up.
BALEEN_HD inline Bytes ip_payload_of(const Packet& packet) {
  if (packet.layer == Layer::link) return {};
  const u32 stated = get_be16(packet.frame + ip_length_at(packet));
  const u32 uncounted = packet.ip_offset + (packet.ends.ip_version == 4 ? 0 : ipv6_header_size);
  const u32 end = stated == 0 ? max_u32 : uncounted + stated;
  return Bytes{packet.frame, packet.frame_size}.first(end).from(packet.transport_offset);
}

// Where the last of the IP headers names what follows it.
BALEEN_HD inline u32 protocol_at(const Packet& packet) {
  if (packet.ends.ip_version == 4) return packet.ip_offset + 9;
  u32 at = packet.ip_offset + 6;
  for (u32 next = packet.ip_offset + ipv6_header_size; next + 2 <= packet.transport_offset;) {
    const u32 size = ipv6_header::size_of(packet.frame[at], packet.frame[next + 1]);
    at = next;
    next += size;
  }
  return at;
}

// An Internet checksum, and the sum of all else that it covers.
struct Checksum {
  u32 at = 0;  // in the frame; 0 for none
  u32 sum = 0;

  BALEEN_HD static Checksum of_ip_header(const Packet& packet) {
    if (packet.ends.ip_version != 4) return {};
    return over(packet, packet.ip_header(), 10, 0);
  }

  BALEEN_HD static Checksum of_transport(const Packet& packet) {
    const Layer layer = packet.layer;
    if (layer != Layer::tcp && layer != Layer::udp && layer != Layer::icmp) return {};
    const Endpoints& ends = packet.ends;
    const Bytes segment = segment_of(packet);
    const u64 pseudo_header = sum_pseudo_header(ends) + segment.size();
    if (layer == Layer::icmp) return over(packet, segment, 2, ends.ip_version == 6 ? pseudo_header : 0);
    return over(packet, segment, layer == Layer::tcp ? 16 : 6, pseudo_header);
  }

  BALEEN_HD static Checksum over(const Packet& packet, Bytes bytes, u32 field, u64 more) {
    return {static_cast<u32>(bytes.data() - packet.frame) + field,
            fold_sum(more + sum_words(bytes) + (0xffff - get_be16(&bytes[field])))};
  }

  // It moves by the difference (RFC 1624), so a wrong one stays as wrong. Undoing a change restores it, except that
  // 0xffff, the rarer form of zero, comes back as 0. In UDP that is the only form, and 0 stands for no checksum.
  BALEEN_HD void follow(const Checksum& before, const u8* old_frame, u8* frame, bool is_udp) const {
    if (at == 0 || before.at == 0) return;
    const u32 stated = get_be16(old_frame + before.at);
    const bool is_written_by_hook = get_be16(frame + at) != stated;
    if (is_written_by_hook || sum == before.sum || (is_udp && stated == 0)) return;
    const u32 moved = (stated + before.sum + 0xffff - sum) % 0xffff;
    set_be16(frame + at, is_udp && moved == 0 ? 0xffff : moved);
  }
};

// A copy of a frame in which one part has given way to room of another size.
class Rewriting {
 public:
  BALEEN_HD BALEEN_OUTLINE Rewriting(const Packet& packet, Bytes part, u32 size, const Heap& heap)
      : old_{packet},
        begin_{static_cast<u32>(part.data() - packet.frame)},
        size_{size},
        growth_{static_cast<i32>(size - part.size())} {
    constexpr u32 alignment = 16;
    u8* block = heap.allocate<u8>(sizeof(Packet) + alignment + packet.frame_size + growth_);
    if (block == nullptr) return;
    packet_ = reinterpret_cast<Packet*>(block);
    frame_ = block + sizeof(Packet) + (round_up(begin_, alignment) - begin_);
    const Bytes whole{packet.frame, packet.frame_size};
    Team{}.copy(frame_, whole.first(begin_));
    Team{}.copy(frame_ + begin_ + size, whole.from(begin_ + part.size()));
  }

  // If not, the slice is run again in parts.
  BALEEN_HD bool has_room() const { return frame_ != nullptr; }
  // It is aligned for the widest stores.
  BALEEN_HD Span<u8> room() const { return {frame_ + begin_, size_}; }

  // These two are false if a length would outgrow its field.
  BALEEN_HD bool state_payload() const {
    if (old_.layer == Layer::udp && !grow_field(old_.transport_offset + 4)) return false;
    return get_be16(frame_ + ip_length_at(old_)) == 0 || grow_ip_length();
  }

  BALEEN_HD bool state_ip_payload(u8 protocol) const {
    frame_[protocol_at(old_)] = protocol;
    u8* field = frame_ + ip_length_at(old_);
    if (get_be16(field) != 0 || (growth_ == 0 && protocol == old_.ends.protocol)) return grow_ip_length();
    const u32 uncounted = old_.ip_offset + (old_.ends.ip_version == 4 ? 0 : ipv6_header_size);
    const u32 length = begin_ - uncounted + size_ + old_.snapped;
    set_be16(field, length);
    return length <= 0xffff;
  }

  // Decodes the copy, and brings its checksums up to date. That of a transport header that was written anew is the
  // writer's.
  BALEEN_HD BALEEN_OUTLINE const Packet* finish(const DecodeSettings& settings, bool keeps_transport) const {
    Packet packet{frame_, old_.number, old_.time_us, old_.clock, old_.frame_size + growth_};
    packet.wire_size = greater(old_.wire_size, old_.frame_size) + growth_;
    packet.link_type = old_.link_type;
    decode_layers(packet, {ChecksumTest::none, settings.tunnels});
    packet.is_unshared = old_.is_unshared || !old_.is_wrapped();
    Checksum::of_ip_header(packet).follow(Checksum::of_ip_header(old_), old_.frame, frame_, false);
    if (keeps_transport && packet.layer == old_.layer) {
      Checksum::of_transport(packet).follow(Checksum::of_transport(old_), old_.frame, frame_,
                                            packet.layer == Layer::udp);
      packet.bad_checksum = old_.bad_checksum;
    } else {
      packet.bad_checksum = has_bad_checksum(packet, settings.checksums);
    }
    store_whole(packet_, packet);
    return packet_;
  }

 private:
  BALEEN_HD bool grow_field(u32 at) const {
    const u32 value = get_be16(frame_ + at) + growth_;
    set_be16(frame_ + at, value);
    return value <= 0xffff;
  }

  // PPPoE counts the IP packet too.
  BALEEN_HD bool grow_ip_length() const {
    constexpr u32 pppoe_size = 10;
    const u32 ip = old_.ip_offset;
    const bool in_pppoe = ip >= 12 + pppoe_size && get_be16(frame_ + ip - pppoe_size) == ether_type::pppoe;
    return grow_field(ip_length_at(old_)) && (!in_pppoe || grow_field(ip - 4));
  }

  const Packet& old_;
  u32 begin_;
  u32 size_;
  i32 growth_;
  Packet* packet_ = nullptr;
  u8* frame_ = nullptr;
};

}  // namespace baleen::chain
