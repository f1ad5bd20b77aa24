#pragma once

#include "base/counters.hpp"
#include "base/hash.hpp"
#include "capture/record.hpp"

namespace baleen {

// An IPv4 address lies in the lowest 32 bits.
struct Address {
  u64 high = 0;
  u64 low = 0;

  BALEEN_HD friend constexpr bool operator==(Address a, Address b) { return a.high == b.high && a.low == b.low; }
  BALEEN_HD friend constexpr bool operator<(Address a, Address b) {
    return a.high != b.high ? a.high < b.high : a.low < b.low;
  }
};

namespace ip_protocol {
constexpr u8 icmp = 1;
constexpr u8 ipv4 = 4;
constexpr u8 tcp = 6;
constexpr u8 udp = 17;
constexpr u8 ipv6 = 41;
constexpr u8 gre = 47;
constexpr u8 esp = 50;
constexpr u8 icmpv6 = 58;
constexpr u8 sctp = 132;
}  // namespace ip_protocol

namespace tcp_flag {
constexpr u8 fin = 0x01;
constexpr u8 syn = 0x02;
constexpr u8 rst = 0x04;
constexpr u8 ack = 0x10;
}  // namespace tcp_flag

constexpr u32 most_vlans = 3;
constexpr u32 most_tunnels = 7;

enum class Tunnel : u8 { none, in_ipv4, in_ipv6, gre, vxlan, geneve, teredo, gtp };

struct Endpoints {
  Address source;
  Address destination;
  u16 source_port = 0;
  u16 destination_port = 0;
  u16 vlans[most_vlans] = {};
  u8 vlan_count = 0;
  u8 ip_version = 0;  // 0: not IP, or no usable IP header
  u8 protocol = 0;
  bool has_ports = false;
  u8 depth = 0;  // how many tunnels it came through

  BALEEN_HD Endpoints reversed() const {
    Endpoints other = *this;
    other.source = destination;
    other.destination = source;
    other.source_port = destination_port;
    other.destination_port = source_port;
    return other;
  }

  // The same in both directions, so it can choose a packet's lane.
  BALEEN_HD u32 pair_hash() const {
    return static_cast<u32>(hash_word(source.high, source.low) + hash_word(destination.high, destination.low));
  }
};

struct TcpSummary {
  static constexpr u8 no_scale = 0xff;

  u32 sequence;
  u32 acknowledgement;
  u16 window;
  u8 flags;
  u8 window_scale;  // read from SYN packets only
};

struct IcmpSummary {
  u8 type;
  u8 code;
};

struct FragmentSummary {
  u32 id;
  u16 offset;
  u16 next_header_at;  // IPv6: where in the IP header the fragment header is announced
  bool more;
  bool overlaps;  // an earlier one of its datagram; known once fragments are assembled
};

// The innermost layer that was decoded, and so the member of Packet's union that is set.
enum class Layer : u8 { link, ip, fragment, tcp, udp, icmp, sctp, esp };

// Late enough for any real capture, and early enough that adding a timeout cannot wrap.
BALEEN_HD constexpr u32 second_of(u64 time_us) {
  return static_cast<u32>(lesser<u64>(time_us / microseconds_per_second, 0xf0000000));
}

struct alignas(16) Packet {
  const u8* frame = nullptr;
  u64 number = 0;  // from 1, in capture order
  u64 time_us = 0;
  u32 clock = 0;  // the latest second that two packets in a row have reached, so one wrong stamp cannot move it
  u32 frame_size = 0;
  u32 wire_size = 0;
  u32 payload_offset = 0;
  u32 payload_size = 0;
  u32 transport_offset = 0;
  u16 ip_offset = 0;
  u16 link_type = 0;
  Layer layer = Layer::link;
  Counter fault = Counter::none;
  bool bad_checksum = false;
  bool rebuilt : 1 = false;      // from fragments; it has the number of the one that completed it
  bool is_unshared : 1 = false;  // a module made it, in one lane only, which therefore owns all that it carries
  Endpoints ends;
  union {
    TcpSummary tcp{};
    IcmpSummary icmp;
    FragmentSummary fragment;
    u32 security_parameters_index;
  };
  u16 snapped = 0;                // bytes after the payload that were sent, but not captured
  bool is_tunnel = false;         // its payload is another packet, and is inspected only as that
  Tunnel came_by = Tunnel::none;  // the innermost; it has the number of the packet that carried it
  const Packet* outermost = nullptr;

  // Which lanes own its parts is known only once it is opened.
  BALEEN_HD bool is_wrapped() const { return is_tunnel || layer == Layer::fragment; }

  // Whether every header that Baleen knows could be read.
  BALEEN_HD bool is_well_formed() const {
    return fault == Counter::none || fault == Counter::transport_unknown || fault == Counter::tunnel_too_deep;
  }

  // What its own flow goes by.
  BALEEN_HD u32 own_clock() const { return greater(clock, second_of(time_us)); }
  BALEEN_HD Bytes payload() const { return {frame + payload_offset, payload_size}; }
  BALEEN_HD Bytes ip_header() const { return {frame + ip_offset, transport_offset - ip_offset}; }
  BALEEN_HD Bytes transport_header() const { return {frame + transport_offset, payload_offset - transport_offset}; }
};

}  // namespace baleen
