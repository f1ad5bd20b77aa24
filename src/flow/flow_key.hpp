#pragma once

#include "capture/separate_numbers.hpp"
#include "decode/icmp_quote.hpp"

namespace baleen {

// What the packets of one flow, or the fragments of one datagram, have in common. A flow's key has its lower end first.
struct FlowKey {
  Address addresses[2];
  u16 ports[2] = {};
  u32 id = 0;                  // a datagram's identification, ESP's index, or an ICMP exchange's
  u16 vlans[most_vlans] = {};  // each below four bits of the capture's ordinal, if that counts
  u8 protocol = 0;
  u8 ip_version : 4 = 0;
  u8 depth : 4 = 0;

  BALEEN_HD u64 ports_and_id() const { return u64{ports[0]} << 48 | u64{ports[1]} << 32 | id; }
  BALEEN_HD u64 layers() const {
    return u64{vlans[0]} << 48 | u64{vlans[1]} << 32 | u64{vlans[2]} << 16 | u64{protocol} << 8 | depth << 4 |
           ip_version;
  }

  BALEEN_HD bool operator==(const FlowKey& other) const {
    return addresses[0] == other.addresses[0] && addresses[1] == other.addresses[1] &&
           ports_and_id() == other.ports_and_id() && layers() == other.layers();
  }

  BALEEN_HD u64 hash(u64 seed) const {
    if (ip_version == 6) seed = hash_word(hash_word(seed, addresses[0].high), addresses[1].high);
    return hash_word(hash_word(hash_word(hash_word(seed, addresses[0].low), addresses[1].low), ports_and_id()),
                     layers());
  }

  BALEEN_HD Endpoints ends(bool from_lower) const {
    Endpoints result{addresses[0], addresses[1], ports[0], ports[1]};
    for (u32 i = 0; i < most_vlans; ++i) {
      result.vlans[i] = vlans[i] & 0xfff;
      if (result.vlans[i] != 0) result.vlan_count = static_cast<u8>(i + 1);
    }
    result.ip_version = ip_version;
    result.protocol = protocol;
    result.depth = depth;
    result.has_ports = protocol == ip_protocol::tcp || protocol == ip_protocol::udp || protocol == ip_protocol::sctp;
    return from_lower ? result : result.reversed();
  }
};

BALEEN_HD inline bool is_from_lower(const Endpoints& ends) {
  return ends.source == ends.destination ? ends.source_port <= ends.destination_port : ends.source < ends.destination;
}

// The type of the request that an ICMP message is or answers.
BALEEN_HD inline u8 icmp_request_type(const Packet& packet) {
  const u8 type = packet.icmp.type;
  if (packet.ends.ip_version == 6) return type == 129 || type == 131 || type == 134 || type == 136 ? type - 1 : type;
  if (type == 0) return 8;
  if (type == 9) return 10;
  return type == 14 || type == 16 || type == 18 ? type - 1 : type;
}

// Requests of one type go with their answers, but not with those that the other end makes.
BALEEN_HD inline u32 icmp_exchange(const Packet& packet) {
  const u8 type = icmp_request_type(packet);
  const Endpoints& ends = packet.ends;
  const bool lower_asks = ends.source == ends.destination || is_from_lower(ends) == (type == packet.icmp.type);
  return 2U * type + (lower_asks ? 1 : 0);
}

// Which packets a table takes, and by what key.
struct Keying {
  bool fragments = false;
  bool with_vlans = true;
  bool with_depth = true;
  bool with_capture = false;

  BALEEN_HD bool takes(const Packet& packet) const {
    if (fragments) return packet.layer == Layer::fragment;
    // As in Suricata, the carrier of IP in IP is a flow, and that of GRE is none.
    if (packet.layer == Layer::ip) return packet.is_tunnel && packet.ends.protocol != ip_protocol::gre;
    if (packet.layer != Layer::icmp) return packet.layer > Layer::fragment;
    const u8 type = packet.icmp.type;
    const bool is_error = type == 3 || type == 4 || type == 5 || type == 11 || type == 12;
    return packet.ends.ip_version == 6 || !is_error || flow_ends(packet).has_ports;
  }

  BALEEN_HD FlowKey key(const Packet& packet) const {
    Endpoints ends = flow_ends(packet);
    if (!fragments && !is_from_lower(ends)) ends = ends.reversed();
    FlowKey key{{ends.source, ends.destination}, {ends.source_port, ends.destination_port}};
    for (u32 i = 0; i < most_vlans; ++i) key.vlans[i] = with_vlans ? ends.vlans[i] : 0;
    for (u32 i = 0; with_capture && i < most_vlans; ++i)
      key.vlans[i] |= (ordinal_in(packet.number) >> 4 * i & 0xf) << 12;
    key.ip_version = ends.ip_version;
    key.depth = with_depth ? ends.depth : 0;
    key.protocol = fragments && ends.ip_version == 6 ? 0 : ends.protocol;
    if (fragments) key.id = packet.fragment.id;
    if (packet.layer == Layer::esp) key.id = packet.security_parameters_index;
    if (packet.layer == Layer::icmp && !ends.has_ports) key.id = icmp_exchange(packet);
    return key;
  }
};

}  // namespace baleen
