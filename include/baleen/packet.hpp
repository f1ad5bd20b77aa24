#pragma once

#include "baleen/visit.hpp"
#include "modules/chain/rewriting.hpp"

namespace baleen {

// A packet at a hook. The bytes that it gives last until the hook returns, also after a rewrite.
class PacketVisit : public Visit {
 public:
  using Visit::Visit;

  BALEEN_HD Bytes frame() const { return {decoded().frame, decoded().frame_size}; }
  // With IPv6's extension headers.
  BALEEN_HD Bytes ip_header() const { return decoded().ip_header(); }
  // All that follows it, short of the link's padding.
  BALEEN_HD Bytes ip_payload() const { return chain::ip_payload_of(decoded()); }
  BALEEN_HD Bytes transport_header() const { return decoded().transport_header(); }
  BALEEN_HD Bytes payload() const { return decoded().payload(); }
  // Its number, link type, innermost layer, TCP's flags and numbers, ICMP's type and the like.
  BALEEN_HD const Packet& decoded() const { return *packet(); }
  BALEEN_HD bool came_by(LinkId link) const { return link.count == 1 || decoded().number % link.count == link.index; }

  // Rewriting fixes the lengths of IP, UDP and PPPoE, and the checksums of IPv4, TCP, UDP and ICMP; a checksum that was
  // wrong stays wrong. TCP's sequence numbers stay as they are. Each gives false and changes nothing if the packet
  // would outgrow its length field, is a rebuilt datagram, or lies in a tunnel.

  // Calls fill(Span<u8>) with room for the new payload of a TCP, UDP or ICMP packet. It may return false to give up.
  template <class Fill>
  BALEEN_HD bool rewrite_payload(u32 size, const Fill& fill) {
    const bool has_payload = decoded().layer > Layer::fragment;
    return rewrite(payload(), size, true, fill,
                   [&](const chain::Rewriting& copy) { return has_payload && copy.state_payload(); });
  }
  BALEEN_HD bool replace_payload(Bytes bytes) {
    return rewrite_payload(bytes.size(), [&](Span<u8> room) { Team{}.copy(room.data(), bytes); });
  }

  // The same for all that an IP packet or a fragment carries. Any checksum in that is for `fill` to write.
  template <class Fill>
  BALEEN_HD bool rewrite_ip_payload(u8 protocol, u32 size, const Fill& fill) {
    if (decoded().layer == Layer::link) return refuse();
    return rewrite(ip_payload(), size, false, fill,
                   [&](const chain::Rewriting& copy) { return copy.state_ip_payload(protocol); });
  }

  // Calls change(Span<u8>) with a copy of the whole frame, as for addresses, ports or the TTL. A checksum that it
  // changes stays as it wrote it.
  template <class Change>
  BALEEN_HD bool edit_frame(const Change& change) {
    const auto fill = [&](Span<u8> room) {
      Team{}.copy(room.data(), frame());
      change(room);
    };
    return rewrite(frame(), frame().size(), true, fill, [](const chain::Rewriting& /*copy*/) { return true; });
  }

 private:
  static constexpr u32 largest_rewrite = mib;

  BALEEN_HD bool refuse() const {
    if (!occasion().is_repeat) effects().tally.add(Counter::rewrite_refused);
    return false;
  }

  template <class Fill, class StateLengths>
  BALEEN_HD bool rewrite(Bytes part, u32 size, bool keeps_transport, const Fill& fill,
                         const StateLengths& state_lengths) {
    if (decoded().rebuilt || ends().depth > 0 || size > largest_rewrite) return refuse();
    const chain::Rewriting copy{decoded(), part, size, effects().frames};
    if (!copy.has_room()) return false;
    if (!state_lengths(copy)) return refuse();
    if constexpr (std::is_void_v<decltype(fill(copy.room()))>) {
      fill(copy.room());
    } else {
      if (!fill(copy.room())) return false;
    }
    occasion().passage->packet = copy.finish(effects().decoding, keeps_transport);
    mark(chain::mark::rewritten);
    return true;
  }
};

}  // namespace baleen
