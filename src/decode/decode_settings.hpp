#pragma once

#include <array>

#include "base/types.hpp"

namespace baleen {

// The UDP ports on which a tunnel is looked for.
struct TunnelPorts {
  std::array<u16, 4> listed{};  // 0 is none
  bool any = false;

  BALEEN_HD bool has(u16 port) const {
    return any || (port != 0 && (port == listed[0] || port == listed[1] || port == listed[2] || port == listed[3]));
  }
};

struct TunnelSettings {
  TunnelPorts vxlan{{4789}};
  TunnelPorts geneve{{6081}};
  TunnelPorts teredo{{3544}};
  TunnelPorts gtp{{2152}};
};

// Which TCP checksums count as bad.
enum class ChecksumTest : u8 {
  none,
  corrupt,  // not those that the sender left for its network card to fill in
  wrong,
};

// One of several runs that share the flows among them.
struct Shard {
  u32 index = 0;
  u32 count = 1;

  // It goes by the hash's high bits, and the choice of a lane by the low ones.
  BALEEN_HD bool takes(u32 pair_hash) const { return u64{pair_hash} * count >> 32 == index; }
};

struct DecodeSettings {
  ChecksumTest checksums = ChecksumTest::none;
  TunnelSettings tunnels;
  Shard shard;
};

}  // namespace baleen
