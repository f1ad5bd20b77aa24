#pragma once

#include "decode/checksum.hpp"
#include "rules/operation.hpp"

namespace baleen {

struct Checksum {
  Layer layer;  // ip, tcp, udp or icmp
  u8 ip_version;
  bool wants_valid;
  bool trusted = false;  // checksums are not validated, so each counts as right

  BALEEN_HD bool match(const Step& step) const { return step.packet != nullptr && holds(*step.packet); }

 private:
  BALEEN_HD BALEEN_OUTLINE bool holds(const Packet& packet) const {
    const Endpoints& ends = packet.ends;
    if (ends.ip_version != ip_version) return false;
    // Rebuilding a datagram leaves the sum of a fragment in its header.
    if (layer == Layer::ip)
      return (trusted || packet.rebuilt || sum_words(packet.ip_header()) == 0xffff) == wants_valid;
    if (packet.layer != layer || packet.snapped != 0) return false;
    const Bytes segment = segment_of(packet);
    if (layer == Layer::udp && ip_version == 4 && segment[6] == 0 && segment[7] == 0) return false;  // it has none
    u64 sum = sum_words(segment);
    if (layer != Layer::icmp || ip_version == 6) sum += sum_pseudo_header(ends) + segment.size();
    return (trusted || fold_sum(sum) == 0xffff) == wants_valid;
  }
};

}  // namespace baleen
