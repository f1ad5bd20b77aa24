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

struct DecodeSettings {
  ChecksumTest checksums = ChecksumTest::none;
  TunnelSettings tunnels;
};

}  // namespace baleen
