#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/types.hpp"

namespace baleen {

// What became of the frames of a live interface.
struct PortCounts {
  // From a frame's stamp to its release, which inline is when it leaves.
  static constexpr std::array<u32, 12> delay_bounds_us{100,    250,    500,    1'000,   2'000,   5'000,
                                                       10'000, 25'000, 50'000, 100'000, 250'000, 1'000'000};

  std::string name;
  u64 received = 0;
  u64 kernel_drops = 0;
  u64 filtered = 0;
  u64 bypassed = 0;
  u64 released = 0;
  u64 blocked = 0;
  u64 rejected = 0;
  u64 unsent = 0;
  std::array<u64, delay_bounds_us.size() + 1> by_delay{};  // up to each bound, and beyond all
  u64 total_delay_us = 0;

  struct Figure {
    std::string_view name;
    u64 PortCounts::* member;
    std::string_view meaning;
  };

  static constexpr std::array<Figure, 8> figures{{
      {"received", &PortCounts::received, "frames received"},
      {"kernel_drops", &PortCounts::kernel_drops, "frames that the kernel dropped, since a ring was full"},
      {"filtered", &PortCounts::filtered, "frames received that the filter left uninspected"},
      {"bypassed", &PortCounts::bypassed, "frames let through uninspected under overload"},
      {"released", &PortCounts::released, "frames that are done with"},
      {"blocked", &PortCounts::blocked, "frames blocked"},
      {"rejected", &PortCounts::rejected, "resets and ICMP errors sent"},
      {"unsent", &PortCounts::unsent, "frames that could not be sent, or were longer than the MTU"},
  }};

  void operator+=(const PortCounts& other) {
    for (const Figure& figure : figures) this->*figure.member += other.*figure.member;
    for (size_t i = 0; i < by_delay.size(); ++i) by_delay[i] += other.by_delay[i];
    total_delay_us += other.total_delay_us;
  }
};

}  // namespace baleen
