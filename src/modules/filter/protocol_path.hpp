#pragma once

#include "modules/filter/link_payload.hpp"

namespace baleen::filter {

// What usually listens on a port, or null.
BALEEN_HD constexpr const char* service_name(u8 protocol, u16 port) {
  if (protocol != ip_protocol::tcp && protocol != ip_protocol::udp) return nullptr;
  const bool tcp = protocol == ip_protocol::tcp;
  // clang-format off
  switch (port) {
    case 20: case 21: return tcp ? "FTP" : nullptr;
    case 22: return tcp ? "SSH" : nullptr;
    case 23: return tcp ? "Telnet" : nullptr;
    case 25: case 587: return tcp ? "SMTP" : nullptr;
    case 53: return "DNS";
    case 67: case 68: return tcp ? nullptr : "DHCP";
    case 69: return tcp ? nullptr : "TFTP";
    case 80: case 8080: return tcp ? "HTTP" : nullptr;
    case 88: return "Kerberos";
    case 110: return tcp ? "POP3" : nullptr;
    case 123: return tcp ? nullptr : "NTP";
    case 137: case 138: case 139: return "NetBIOS";
    case 143: return tcp ? "IMAP" : nullptr;
    case 161: case 162: return tcp ? nullptr : "SNMP";
    case 179: return tcp ? "BGP" : nullptr;
    case 389: return "LDAP";
    case 443: return tcp ? "HTTPS" : "QUIC";
    case 445: return tcp ? "SMB" : nullptr;
    case 500: case 4500: return tcp ? nullptr : "IKE";
    case 514: return tcp ? nullptr : "Syslog";
    case 546: case 547: return tcp ? nullptr : "DHCPv6";
    case 1900: return tcp ? nullptr : "SSDP";
    case 2049: return "NFS";
    case 2152: return tcp ? nullptr : "GTP";
    case 3389: return "RDP";
    case 4789: return tcp ? nullptr : "VXLAN";
    case 5060: return "SIP";
    case 5353: return tcp ? nullptr : "mDNS";
    case 5355: return "LLMNR";
    case 6081: return tcp ? nullptr : "Geneve";
    default: return nullptr;
  }
  // clang-format on
}

// The layers of a frame, as far as the first transport header.
struct Path {
  u16 link_type = 0;
  u16 network = ether_type::unknown;
  u16 service_port = 0;
  u8 protocol = 0;
  u8 marks = 0;

  static constexpr u8 vlan = 1;
  static constexpr u8 pppoe = 2;
  static constexpr u8 mpls = 4;
  static constexpr u8 has_protocol = 8;
  static constexpr u8 fragment = 16;
  static constexpr u8 malformed = 32;
  static constexpr u8 always = 64;

  BALEEN_HD u64 packed() const {
    return link_type | u64{network} << 16 | u64{service_port} << 32 | u64{protocol} << 48 | u64{marks} << 56;
  }
  static Path unpack(u64 word) {
    return {static_cast<u16>(word), static_cast<u16>(word >> 16), static_cast<u16>(word >> 32),
            static_cast<u8>(word >> 48), static_cast<u8>(word >> 56)};
  }
};

// Neither 0 nor max_u64, so that a table may mark its free slots with either.
BALEEN_HD inline u64 protocol_path(const Packet& packet) {
  const LinkPayload payload = link_payload(packet);
  const Endpoints& ends = packet.ends;
  Path path{packet.link_type, payload.type, 0, ends.protocol, Path::always};
  if (ends.vlan_count > 0) path.marks |= Path::vlan;
  if (payload.in_pppoe) path.marks |= Path::pppoe;
  if (payload.in_mpls) path.marks |= Path::mpls;
  if (ends.ip_version != 0) path.marks |= Path::has_protocol;
  if (packet.layer == Layer::fragment) path.marks |= Path::fragment;
  if (is_malformed(packet)) path.marks |= Path::malformed;
  // The lower port wins, so that both directions agree.
  const u16 lower = lesser(ends.source_port, ends.destination_port);
  const u16 higher = greater(ends.source_port, ends.destination_port);
  if (service_name(ends.protocol, higher) != nullptr) path.service_port = higher;
  if (service_name(ends.protocol, lower) != nullptr) path.service_port = lower;
  return path.packed();
}

}  // namespace baleen::filter
