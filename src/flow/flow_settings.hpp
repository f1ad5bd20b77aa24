#pragma once

#include <algorithm>

#include "base/search.hpp"
#include "capture/record.hpp"
#include "decode/packet.hpp"
#include "flow/overlap_policy.hpp"

namespace baleen {

// Idle times in seconds of packet time.
struct Timeouts {
  u32 fresh = 30;
  u32 established = 300;
  u32 closed = 0;
};

// When a stream's bytes are handed to the modules.
enum class Release : u8 {
  passive,    // once acknowledged, on the sender's next packet
  immediate,  // on the packet that brings them, as an inline sensor must
};

struct FlowSettings {
  Timeouts tcp{60, 600, 60};
  Timeouts udp;
  Timeouts icmp;
  Timeouts other;
  u32 fragment_timeout = 60;
  u64 stream_depth = mib;  // per direction; 0 is unlimited
  // A Windows session carries file after file, so it has a depth of its own. Streams are cut before any protocol is
  // recognised, so that goes by port.
  std::array<u16, 4> smb_ports{139, 445};
  u64 smb_depth = 0;
  Release release = Release::passive;
  bool guards_streams = false;  // object to segments that would change what was released at once
  bool audits_tcp = false;      // give each step its findings
  bool midstream = false;
  bool one_sided = false;  // follow connections of which only one direction is seen
  bool vlan_in_key = true;
  bool depth_in_key = true;
  bool separates_captures = false;  // no flow or datagram spans two, and each has its own clock
  HostPolicies hosts;

  BALEEN_HD u64 depth_between(const u16 (&ports)[2]) const {
    return is_listed(smb_ports, ports[0]) || is_listed(smb_ports, ports[1]) ? smb_depth : stream_depth;
  }

  BALEEN_HD const Timeouts& timeouts_without_session(Layer layer) const {
    return layer == Layer::udp ? udp : (layer == Layer::icmp ? icmp : other);
  }

  // Whether a connection is followed from a first packet that acknowledges something.
  BALEEN_HD bool picks_up(bool has_syn) const { return midstream || (one_sided && has_syn); }
};

// After this, a flow of any kind has ended.
inline u64 longest_silence_us(const FlowSettings& flow) {
  u64 seconds = 0;
  for (const Timeouts& kind : {flow.tcp, flow.udp, flow.icmp, flow.other})
    seconds = std::max<u64>({seconds, kind.fresh, kind.established, kind.closed});
  return (seconds + 2) * microseconds_per_second;
}

}  // namespace baleen
