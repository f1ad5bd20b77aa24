#pragma once

#include "decode/link.hpp"
#include "flow/flow_batch.hpp"
#include "proto/field.hpp"

namespace baleen {

struct LinkAddresses {
  u64 source = 0;
  u64 destination = 0;
  u16 type = 0;  // 0 if they are a flow's, and not one packet's

  BALEEN_HD static bool are_in(const Packet& packet) { return packet.link_type == link_type::ethernet; }
  BALEEN_HD static LinkAddresses of(const Packet& packet) {
    Cursor in{{packet.frame, packet.frame_size}};
    const u64 destination = in.big_endian(6);
    return {in.big_endian(6), destination, in.be16()};
  }
  BALEEN_HD LinkAddresses reversed() const { return {destination, source, type}; }
};

// What one side of a flow has shown in its packets.
struct SideTraits {
  static constexpr u32 most_addresses = 4;

  u64 addresses[most_addresses] = {};  // on the link, in the order in which they were first seen
  u8 address_count = 0;
  u8 tcp_flags = 0;
  u8 least_ttl = 0xff;
  u8 greatest_ttl = 0;
  bool has_gap = false;
  bool has_icmp = false;
  IcmpSummary icmp{};  // its first

  BALEEN_HD void add_address(u64 address) {
    for (u32 i = 0; i < address_count; ++i) {
      if (addresses[i] == address) return;
    }
    if (address_count < most_addresses) addresses[address_count++] = address;
  }

  BALEEN_HD void add_icmp(IcmpSummary seen) {
    if (!has_icmp) icmp = seen;
    has_icmp = true;
  }

  BALEEN_HD void add_ttls(u8 least, u8 greatest) {
    least_ttl = lesser(least_ttl, least);
    greatest_ttl = greater(greatest_ttl, greatest);
  }
};

struct FlowTraits {
  SideTraits sides[2];
  u16 vlans[most_vlans] = {};  // of the first packet, since the key need not have them
  u8 vlan_count = 0;
  BALEEN_FILL_TO(u64);

  BALEEN_HD void add(const Step& step, bool with_addresses) {
    if (!step.has_flow()) return;
    SideTraits& own = sides[step.side];
    own.has_gap = own.has_gap || step.gap_count > 0;
    if (step.packet == nullptr) return;
    const Packet& packet = *step.packet;
    if (step.starts_flow) {
      for (u32 i = 0; i < most_vlans; ++i) vlans[i] = packet.ends.vlans[i];
      vlan_count = packet.ends.vlan_count;
    }
    const u8 ttl = packet.ip_header()[packet.ends.ip_version == 4 ? 8 : 7];
    own.add_ttls(ttl, ttl);
    if (step.has_session && !packet.bad_checksum) own.tcp_flags |= packet.tcp.flags;
    if (packet.layer == Layer::icmp) own.add_icmp(packet.icmp);
    if (!with_addresses || !LinkAddresses::are_in(packet)) return;
    const LinkAddresses link = LinkAddresses::of(packet);
    own.add_address(link.source);
    sides[1 - step.side].add_address(link.destination);
  }

  // As adding each step of the run would.
  BALEEN_HD void add(const FlowTraits& steady_run) {
    for (u32 side = 0; side < 2; ++side) {
      const SideTraits& other = steady_run.sides[side];
      for (u32 i = 0; i < other.address_count; ++i) sides[side].add_address(other.addresses[i]);
      if (other.has_icmp) sides[side].add_icmp(other.icmp);
      sides[side].tcp_flags |= other.tcp_flags;
      sides[side].add_ttls(other.least_ttl, other.greatest_ttl);
    }
  }
};

// What a flow's record has beyond its event.
struct FlowSummary {
  SideTraits sides[2];  // the true client's first
  u32 transactions = 0;
  u32 security_parameters_index = 0;
  FlowPhase phase = FlowPhase::unanswered;
  EndReason reason = EndReason::timeout;
};

}  // namespace baleen
