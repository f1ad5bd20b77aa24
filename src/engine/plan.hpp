#pragma once

#include "capture/indexer.hpp"
#include "engine/placement.hpp"

namespace baleen {

// The sizes of everything, fixed before the first packet.
struct Plan {
  Backend backend = Backend::cpu;
  std::vector<u32> cards{0};  // a front or a lane has a seat, which is an index into these
  u32 lanes = 1;              // in all; each seat has as many
  bool is_live = false;

  // A front reads, indexes and decodes a piece of the capture. Several overlap with each other and with the lanes.
  u32 fronts = 1;
  u32 readers_per_seat = 1;
  u32 usual_piece_size = 0;
  u32 piece_size = 0;  // the largest
  u32 index_tile_size = 0;
  u32 batch_packets = 0;  // a piece with more becomes several batches
  u64 front_arena = 0;
  bool decodes_by_layer = false;
  // Live, on a GPU: a stretch of a ring is copied whole if its frames fill this much of it. It is 50 or more, and is
  // where the two routes meet in `baleen_bench ring-routes`.
  u32 dense_percent = 85;
  // Live: frames go to a GPU once there are this many bytes, though their batch is still gathering.
  u32 instalment_size = max_u32;

  // For each lane.
  u32 slice_packets = max_u32 / 2;  // the most that it takes through the stages at once
  u32 longest_run = 0;              // packets of a long flow that one thread walks; 0 for all
  u64 lane_arena = 0;
  u32 flows = 0;
  u64 stream_store = 0;
  u32 datagrams = 0;  // this and the next twice: outside tunnels, and inside
  u64 fragment_store = 0;

  u32 seats() const { return static_cast<u32>(cards.size()); }
  u32 seat_of_front(u32 front) const { return front % seats(); }
  u32 seat_of_lane(u32 lane) const { return lane / (lanes / seats()); }

  // A live front on a GPU may also copy the room between frames. On the CPU it leaves them in their rings.
  u64 piece_memory() const {
    if (is_live) return backend == Backend::gpu ? 2 * u64{piece_size} : 0;
    return u64{Indexer::headroom} + piece_size;
  }

  // What a batch needs to travel from one seat to another.
  u32 parcel_packets() const { return seats() == 1 ? 0 : batch_packets; }
  u32 parcel_bytes() const { return seats() == 1 ? 0 : Indexer::headroom + piece_size; }
};

// Throws Error if the memory is too little for the settings.
Plan make_plan(const EngineSettings& settings, const Placement& placement, u64 capture_size, u64 module_bytes_per_flow);
Plan make_live_plan(EngineSettings settings, const Placement& placement, bool is_inline, u64 module_bytes_per_flow);

}  // namespace baleen
