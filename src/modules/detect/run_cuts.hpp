#pragma once

#include "flow/flow_batch.hpp"

namespace baleen {

// Where one side's raw chunks would be cut in a steady run. Each cut depends on the one before, so the last is worked
// out for every place at which the first might fall.
struct RunCuts {
  struct Place {
    u64 released;
    u64 last_cut;  // of the run, if there is a cut here
  };

  Span<Place> places;  // rising
  u64 least_chunk = 0;
  u64 peer_acknowledged = 0;
  bool forces_cuts = false;
  bool stream_ends = false;
  BALEEN_FILL_TO(u64);

  // `room` has a place for each step.
  BALEEN_HD static RunCuts find(Span<const Step> steps, u8 side, u64 least_chunk, Span<Place> room) {
    RunCuts cuts{{}, least_chunk};
    u32 count = 0;
    u64 latest = max_u64;
    for (const Step& step : steps) {
      if (step.side != side) continue;
      cuts.forces_cuts = cuts.forces_cuts || step.closing || step.stream_ends;
      cuts.stream_ends = cuts.stream_ends || step.stream_ends;
      cuts.peer_acknowledged = greater(cuts.peer_acknowledged, step.peer_acknowledged);
      if (step.released != latest) room[count++].released = latest = step.released;
    }
    cuts.places = room.first(count);
    for (u32 i = count, next = count; i-- > 0;) {
      while (next > i + 1 && room[next - 1].released - room[i].released >= least_chunk) --next;
      room[i].last_cut = next == count ? room[i].released : room[next].last_cut;
    }
    return cuts;
  }

  // The last cut, given the one before the run.
  BALEEN_HD u64 last_after(u64 cut) const {
    for (const Place& place : places) {
      if (place.released >= cut + least_chunk) return place.last_cut;
    }
    return cut;
  }
};

}  // namespace baleen
