#pragma once

#include "base/search.hpp"
#include "decode/decode_stages.hpp"

// For a batch of whole captures that are each inspected on their own.
namespace baleen {

struct SeparateCapture {
  u64 first_number = 0;
  u32 first = 0;  // among the batch's records
  u32 size = 0;
  u64 bad_checksums = 0;  // in its sample
  u32 last_clock = 0;
};

BALEEN_HD inline SeparateCapture& capture_with(Span<SeparateCapture> captures, u32 record) {
  return captures[partition_point(captures, [&](const SeparateCapture& own) { return own.first <= record; }) - 1];
}

// As ReadClocks, from the start of each.
struct NumberSeparately {
  static constexpr const char* name = "decode: number";
  Span<const Record> records;
  Span<SeparateCapture> captures;
  Span<u64> numbers;
  Span<u32> seconds;

  BALEEN_HD void operator()(u32 i) const {
    const SeparateCapture& own = capture_with(captures, i);
    numbers[i] = own.first_number + (i - own.first);
    seconds[i] = i == own.first ? 0 : second_of(lesser(records[i].time_us, records[i - 1].time_us));
  }
};

// The running maximum within each short one.
struct RunSeparateClocks {
  static constexpr const char* name = "decode: clock";
  static constexpr u32 longest = 8 * kib;
  Span<const SeparateCapture> captures;
  Span<u32> seconds;

  BALEEN_HD void operator()(u32 i) const {
    u32 clock = 0;
    for (u32& second : seconds.slice(captures[i].first, captures[i].size <= longest ? captures[i].size : 0))
      second = clock = greater(clock, second);
  }
};

struct SurveySeparately {
  static constexpr const char* name = "decode: sample";
  Span<const Packet> packets;
  Span<SeparateCapture> captures;
  DecodeSettings settings;
  u32 sample;

  BALEEN_HD void operator()(u32 i) const {
    SeparateCapture& own = capture_with(captures, i);
    if (i - own.first < sample) CountBadChecksums{packets, settings, &own.bad_checksums}(i);
    if (i - own.first == own.size - 1) own.last_clock = packets[i].clock;
  }
};

}  // namespace baleen
