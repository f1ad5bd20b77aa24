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

// By frame, among all of the batch.
struct ListedArrivals {
  Span<Record> records;
  Span<const u8*> to_fetch;  // null unless the frame is packed
  Span<u64> labels;  // sorted, they have the frames in the order of their stamps, and those that are filtered last
  Span<u32> clocks;
};

// The stretches follow each other, and travel with the launch, which spares a copy.
struct ListArrivals {
  static constexpr const char* name = "arrive: list";
  static constexpr u32 most_stretches = 16;
  ListedArrivals out;
  u64 earliest_us;
  u64 latest_us;  // a stamp is outside these only if the clock was set back
  u32 clock;
  u32 stretch_count;
  Stretch stretches[most_stretches];

  BALEEN_HD void operator()(u32 item) const {
    const u32 i = stretches[0].first + item;
    const auto has_begun = [&](const Stretch& each) { return each.first <= i; };
    const Stretch& stretch = stretches[partition_point(Span{stretches, stretch_count}, has_begun) - 1];
    const Held held = stretch.frames[i - stretch.first];
    Record record = held.record;
    record.frame = {stretch.place_of(held), record.frame.size()};
    out.records[i] = record;
    out.to_fetch[i] = stretch.route == Stretch::Route::packed && !held.is_filtered ? held.record.frame.data() : nullptr;
    const u64 time_us = lesser(record.time_us, latest_us);
    const u64 rank = lesser<u64>(time_us - lesser(time_us, earliest_us), max_u32 / 2);
    out.labels[i] = (held.is_filtered ? max_u32 : rank) << 32 | i;
    out.clocks[i] = clock;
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
