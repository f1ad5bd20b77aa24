#pragma once

#include "decode/anomalies/ipv4.hpp"
#include "decode/anomalies/ipv6.hpp"
#include "decode/anomalies/link.hpp"

// The decoders only ask whether a packet can be read on. Where a rule or a log wants to know what is odd about its
// headers, they are read once more, so that nobody else pays for it.
namespace baleen::audit {

BALEEN_HD BALEEN_OUTLINE inline void check_headers(const Packet& packet, Anomalies& found) {
  Cursor in{{packet.frame, packet.frame_size}};
  const u16 type = check_link(in, packet.link_type, found);
  if (type == ether_type::ipv4) check_ipv4(in.rest, found);
  if (type == ether_type::ipv6) check_ipv6(in.rest, found);
  found.note(Anomaly::too_many_layers, packet.fault == Counter::tunnel_too_deep);
  found.note(packet.ends.ip_version == 4 ? Anomaly::ipv4_frag_overlap : Anomaly::ipv6_frag_overlap,
             packet.layer == Layer::fragment && packet.fragment.overlaps);
}

}  // namespace baleen::audit
