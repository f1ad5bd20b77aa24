#pragma once

#include <array>

#include "decode/packet.hpp"

// Operating systems differ on which bytes they keep where two TCP segments overlap.
namespace baleen {

// A bit for each way in which a later segment can lie against an earlier one, set if the later one wins. From the
// highest, in threes: it starts before, with or after the other. Within those: it ends before, with or after it.
enum class OverlapPolicy : u16 {
  bsd = 0b111'000'000,
  old_linux = 0b111'011'000,
  linux_2_4 = 0b111'001'000,
  solaris = 0b011'011'001,
  vista = 0b000'000'000,
};

// The offsets are those of the later segment's start and end from the earlier one's.
BALEEN_HD inline bool later_wins(OverlapPolicy policy, i32 start_offset, i32 end_offset) {
  const auto rank = [](i32 offset) { return offset < 0 ? 2U : (offset == 0 ? 1U : 0U); };
  return (static_cast<u32>(policy) >> (3 * rank(start_offset) + rank(end_offset))) % 2 != 0;
}

struct HostPolicies {
  struct Network {
    Address first;
    Address last;
    u8 ip_version = 0;
    OverlapPolicy policy = OverlapPolicy::bsd;
  };

  // They travel among a kernel's arguments, which may take 4 KiB.
  static constexpr u32 most_networks = 64;

  std::array<Network, most_networks> networks{};  // the narrowest first
  u32 count = 0;

  BALEEN_HD OverlapPolicy of(Address host, u8 ip_version) const {
    for (u32 i = 0; i < count; ++i) {
      const Network& network = networks[i];
      if (network.ip_version == ip_version && !(host < network.first) && !(network.last < host)) return network.policy;
    }
    return OverlapPolicy::bsd;
  }
};

}  // namespace baleen
