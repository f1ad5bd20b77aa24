#pragma once

#include "base/search.hpp"
#include "engine/live/backlog.hpp"
#include "exec/stage.hpp"

namespace baleen {

// Frames that lie side by side in a backlog, and how their bytes reach the back end.
struct Stretch {
  enum class Route : u8 {
    in_place,
    whole,   // copied with all that lies between them
    packed,  // fetched one by one
  };

  Held* frames;
  u32 first;  // among all of the batch
  u32 count;
  Route route = Route::in_place;
  u8* target = nullptr;
  const u8* source = nullptr;  // whole: what is copied to the target
  u32 packed_at = 0;           // packed: that of the first

  BALEEN_HD const u8* place_of(const Held& held) const {
    const u8* frame = held.record.frame.data();
    if (route == Route::in_place) return frame;
    if (route == Route::whole) return target + (frame - source);
    return target + (held.packed_at - packed_at) + reinterpret_cast<std::uintptr_t>(frame) % 16;
  }
};

// Sorted, the labels have the frames in the order of their stamps, and those that are filtered last.
struct ListArrivals {
  static constexpr const char* name = "arrive: list";
  Span<const Stretch> stretches;
  u64 earliest_us;
  u32 time_bits;
  u32 clock;
  Span<Record> records;
  Span<const u8*> to_fetch;  // null unless the frame is packed
  Span<u64> labels;
  Span<u32> clocks;

  BALEEN_HD void operator()(u32 i) const {
    const Stretch& stretch =
        stretches[partition_point(stretches, [&](const Stretch& each) { return each.first <= i; }) - 1];
    const Held held = stretch.frames[i - stretch.first];
    Record record = held.record;
    record.frame = {stretch.place_of(held), record.frame.size()};
    records[i] = record;
    to_fetch[i] = stretch.route == Stretch::Route::packed && !held.is_filtered ? held.record.frame.data() : nullptr;
    const u64 last_rank = u64{1} << time_bits;
    const u64 rank = lesser(record.time_us - lesser(record.time_us, earliest_us), last_rank - 1);
    labels[i] = (held.is_filtered ? last_rank : rank) << 32 | i;
    clocks[i] = clock;
  }
};

// The card reads the frames from the host's memory by itself.
struct FetchFrames {
  static constexpr const char* name = "arrive: fetch";
  Span<const Record> records;
  Span<const u8* const> sources;

  struct alignas(16) Piece {
    u64 words[2];
  };

  BALEEN_HD void operator()(u32 i, Team team) const {
    if (sources[i] == nullptr) return;
    const Bytes frame = records[i].frame;
    const auto before = reinterpret_cast<std::uintptr_t>(frame.data()) % 16;
    const auto* from = reinterpret_cast<const Piece*>(sources[i] - before);
    auto* to = reinterpret_cast<Piece*>(const_cast<u8*>(frame.data()) - before);
    for (u32 piece = team.rank; piece < packed_size(frame) / 16; piece += team.size) to[piece] = from[piece];
  }
};

struct OrderRecords {
  static constexpr const char* name = "arrive: order";
  Span<const u64> labels;
  Span<const Record> records;
  Span<Record> ordered;

  BALEEN_HD void operator()(u32 i) const { ordered[i] = records[static_cast<u32>(labels[i])]; }
};

}  // namespace baleen
