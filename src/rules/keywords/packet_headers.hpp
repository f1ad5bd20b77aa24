#pragma once

#include "decode/transport.hpp"
#include "rules/operation.hpp"

namespace baleen {

struct HeaderNumber {
  enum class Source : u8 {
    payload_size,
    protocol,
    hop_limit,
    type_of_service,
    identification,
    fragment_bits,
    fragment_offset,
    tcp_sequence,
    tcp_acknowledgement,
    tcp_window,
    tcp_flags,
    tcp_window_scale,
    tcp_segment_size,
    icmp_type,
    icmp_code,
    icmp_identifier,
    icmp_sequence,
    icmpv6_mtu,
    vlan_count,
  };
  static constexpr u64 absent = max_u64;

  Source source;
  Range allowed;

  BALEEN_HD bool match(const Step& step) const {
    const u64 value = step.packet == nullptr ? absent : read(*step.packet);
    return value != absent && allowed.contains(value);
  }

 private:
  BALEEN_HD static u64 at(Bytes header, u32 offset, u32 width) { return Cursor{header.from(offset)}.big_endian(width); }

  BALEEN_HD u64 read(const Packet& packet) const {
    if (source == Source::payload_size) return packet.layer == Layer::fragment ? 0 : packet.payload_size;
    if (source == Source::protocol) return packet.ends.protocol;
    if (source == Source::vlan_count) return packet.ends.vlan_count;
    if (source <= Source::fragment_offset) return read_ip(packet);
    if (source <= Source::tcp_segment_size) return packet.layer == Layer::tcp ? read_tcp(packet) : absent;
    return packet.layer == Layer::icmp ? read_icmp(packet) : absent;
  }

  BALEEN_HD u64 read_ip(const Packet& packet) const {
    const Bytes header = packet.ip_header();
    if (packet.ends.ip_version == 6) {
      if (source == Source::fragment_offset && packet.layer == Layer::fragment) return packet.fragment.offset;
      return source == Source::hop_limit ? at(header, 7, 1) : absent;
    }
    if (source == Source::hop_limit) return at(header, 8, 1);
    if (source == Source::type_of_service) return at(header, 1, 1);
    if (source == Source::identification) return at(header, 4, 2);
    return source == Source::fragment_bits ? at(header, 6, 2) >> 13 : (at(header, 6, 2) & 0x1fff) * 8;
  }

  BALEEN_HD u64 read_tcp(const Packet& packet) const {
    if (source == Source::tcp_sequence) return packet.tcp.sequence;
    if (source == Source::tcp_acknowledgement) return packet.tcp.acknowledgement;
    if (source == Source::tcp_window) return packet.tcp.window;
    if (source == Source::tcp_flags) return packet.tcp.flags;
    const bool is_scale = source == Source::tcp_window_scale;
    const Bytes option = find_tcp_option(packet.transport_header().from(20), is_scale ? 3 : 2);
    return option.size() == (is_scale ? 1U : 2U) ? at(option, 0, option.size()) : absent;
  }

  BALEEN_HD u64 read_icmp(const Packet& packet) const {
    const u8 type = packet.icmp.type;
    if (source == Source::icmp_type) return type;
    if (source == Source::icmp_code) return packet.icmp.code;
    constexpr u8 packet_too_big = 2;
    if (source == Source::icmpv6_mtu)
      return packet.ends.ip_version == 6 && type == packet_too_big ? at(packet.transport_header(), 4, 4) : absent;
    const bool is_query =
        packet.ends.ip_version == 6 ? type == 128 || type == 129 : type == 0 || type == 8 || (type >= 13 && type <= 18);
    return is_query ? at(packet.transport_header(), source == Source::icmp_identifier ? 4 : 6, 2) : absent;
  }
};

struct IpOption {
  static constexpr u16 any = 0x100;
  u16 type;

  BALEEN_HD bool match(const Step& step) const {
    if (step.packet == nullptr || step.packet->ends.ip_version != 4) return false;
    for (Cursor in{step.packet->ip_header().from(20)}; !in.rest.empty();) {
      const u8 found = in.byte();
      if (found == type || type == any) return true;
      if (found == 0) break;
      if (found != 1) in.skip(in.byte() - 2U);
    }
    return false;
  }
};

struct VlanId {
  static constexpr i32 any = 100;
  static constexpr i32 all = 101;

  Range allowed;
  i32 layer = any;  // from the outermost, or if negative back from after the innermost

  BALEEN_HD bool match(const Step& step) const {
    const i32 count = step.packet == nullptr ? 0 : step.packet->ends.vlan_count;
    i32 matching = 0;
    for (i32 i = 0; i < count; ++i) {
      const bool is_meant = layer >= any || layer == i || layer == i - count;
      if (is_meant && allowed.contains(step.packet->ends.vlans[i])) ++matching;
    }
    return matching > 0 && (layer != all || matching == count);
  }
};

// A call of ONC RPC (RFC 5531) at the start of a packet.
struct RemoteCall {
  Range program;
  Range version;
  Range procedure;

  BALEEN_HD bool match(const Step& step) const {
    if (step.packet == nullptr || (step.packet->layer != Layer::tcp && step.packet->layer != Layer::udp)) return false;
    Cursor in{step.packet->payload()};
    in.skip(step.packet->layer == Layer::tcp ? 8 : 4);  // the record's mark, and the call's id
    const bool is_call = in.be32() == 0;
    in.skip(4);
    return is_call && program.contains(in.be32()) && version.contains(in.be32()) && procedure.contains(in.be32()) &&
           !in.overrun;
  }
};

struct SameAddress {
  BALEEN_HD static bool match(const Step& step) {
    return step.packet != nullptr && step.packet->ends.source == step.packet->ends.destination;
  }
};

}  // namespace baleen
