#include "engine/live/rejection.hpp"

#include <algorithm>

#include "decode/decoded.hpp"

namespace baleen {
namespace {

using Octets = std::vector<u8>;

void put(Octets& out, u64 value, u32 width) {
  while (width-- > 0) out.push_back(static_cast<u8>(value >> 8 * width));
}

void put_addresses(Octets& out, const Endpoints& ends) {
  for (const Address address : {ends.source, ends.destination}) {
    if (ends.ip_version == 6) put(out, address.high, 8);
    put(out, address.low, ends.ip_version == 6 ? 8 : 4);
  }
}

void set_checksum(Octets& covered, u32 at, u64 other_sum) {
  const u32 checksum = ~fold_sum(other_sum + sum_words(span_of(covered)));
  covered[at] = static_cast<u8>(checksum >> 8);
  covered[at + 1] = static_cast<u8>(checksum);
}

Refusal wrap(const Packet& packet, bool goes_back, u8 protocol, Octets transport) {
  const Endpoints ends = goes_back ? packet.ends.reversed() : packet.ends;
  Octets addresses;
  put_addresses(addresses, ends);
  const u64 pseudo_header = u64{sum_words(span_of(addresses))} + protocol + transport.size();
  set_checksum(transport, protocol == ip_protocol::tcp ? 16 : 2, protocol == ip_protocol::icmp ? 0 : pseudo_header);

  constexpr u8 hops = 64;
  Octets ip;
  if (ends.ip_version == 6) {
    put(ip, u64{6} << 60 | transport.size() << 16 | protocol << 8 | hops, 8);
  } else {
    put(ip, u64{0x4500} << 48 | (20 + transport.size()) << 32, 8);
    put(ip, hops << 24 | protocol << 16, 4);
  }
  put_addresses(ip, ends);
  if (ends.ip_version == 4) set_checksum(ip, 10, 0);

  Octets frame(packet.frame, packet.frame + packet.ip_offset);
  if (goes_back && !frame.empty()) std::swap_ranges(frame.begin(), frame.begin() + 6, frame.begin() + 6);
  frame.insert(frame.end(), ip.begin(), ip.end());
  frame.insert(frame.end(), transport.begin(), transport.end());
  return {goes_back, frame};
}

Refusal reset(const Packet& packet, bool goes_back, u32 sequence, u32 acknowledgement) {
  const Endpoints ends = goes_back ? packet.ends.reversed() : packet.ends;
  Octets header;
  put(header, u32{ends.source_port} << 16 | ends.destination_port, 4);
  put(header, u64{sequence} << 32 | acknowledgement, 8);
  put(header, u64{0x5000 | tcp_flag::rst | tcp_flag::ack} << 48, 8);
  return wrap(packet, goes_back, ip_protocol::tcp, header);
}

// "Administratively prohibited", with the start of the packet (RFC 1812, RFC 4443).
Refusal prohibition(const Packet& packet) {
  const bool is_ipv6 = packet.ends.ip_version == 6;
  Octets message;
  put(message, u64{is_ipv6 ? 0x0101U : 0x030aU} << 48, 8);
  const Bytes quoted =
      Bytes{packet.frame, packet.frame_size}.slice(packet.ip_offset, packet.ip_header().size() + 8).first(1232);
  message.insert(message.end(), quoted.begin(), quoted.end());
  return wrap(packet, true, is_ipv6 ? ip_protocol::icmpv6 : ip_protocol::icmp, message);
}

bool may_be_answered(const Packet& packet) {
  const Endpoints& ends = packet.ends;
  const bool on_ethernet = packet.link_type == link_type::ethernet;
  if (packet.layer == Layer::link || packet.is_wrapped()) return false;
  if (on_ethernet && (packet.ip_offset != 14 + 4 * ends.vlan_count || packet.frame[0] % 2 != 0)) return false;
  if (ends.ip_version == 6 ? ends.destination.high >> 56 == 0xff : ends.destination.low >> 28 >= 0xe) return false;
  if (packet.layer == Layer::icmp) return packet.icmp.type == (ends.ip_version == 6 ? 128 : 8);
  return packet.layer != Layer::tcp || (packet.tcp.flags & tcp_flag::rst) == 0;
}

}  // namespace

void add_refusals(const Held& rejected, std::vector<Refusal>& refusals) {
  const Packet packet = decoded(rejected.record);
  if (!may_be_answered(packet)) return;
  const bool tells_source = includes(rejected.rejection, Rejection::source);
  if (packet.layer != Layer::tcp) {
    if (tells_source) refusals.push_back(prohibition(packet));
    return;
  }
  const TcpSummary& tcp = packet.tcp;
  const u32 after = tcp.sequence + packet.payload_size + ((tcp.flags & (tcp_flag::syn | tcp_flag::fin)) != 0 ? 1 : 0);
  const u32 acknowledged = (tcp.flags & tcp_flag::ack) != 0 ? tcp.acknowledgement : 0;
  if (tells_source) refusals.push_back(reset(packet, true, acknowledged, after));
  if (includes(rejected.rejection, Rejection::destination))
    refusals.push_back(reset(packet, false, rejected.is_blocked ? tcp.sequence : after, acknowledged));
}

}  // namespace baleen
