#pragma once

#include "base/span.hpp"

namespace baleen {

// One captured frame, as any source of packets describes it.
struct Record {
  Bytes frame;
  u64 time_us = 0;
  u32 wire_size = 0;
  u16 link_type = 0;
  u16 interface = 0;  // of a live sensor
};

constexpr u64 microseconds_per_second = 1'000'000;

}  // namespace baleen
