#pragma once

#include "exec/stage.hpp"
#include "modules/chain/passage.hpp"

namespace baleen::chain {

// Which frames the host wants to hear of, beyond those that hooks hand out or reject.
struct DepartureNeeds {
  bool leaving = false;  // all that are not dropped, with their bytes
  bool changes = false;  // those that are dropped, and those that are rewritten, with their bytes
};

// A frame's bytes come back led by pcap's header, so that frames in a row are written as they lie.
struct PcapRecordHeader {
  u32 seconds;
  u32 microseconds;
  u32 captured_size;
  u32 wire_size;
};

struct Departure {
  u64 number;
  u32 end;  // of its record among the slice's, which is empty if the bytes are not wanted
  u16 marks;
  u16 link_type;
};

struct MeasureDepartures {
  static constexpr const char* name = "depart: measure";
  DepartureNeeds needs;
  Span<const Passage> frames;
  Span<u32> counts;
  Span<u32> sizes;
  u64* total_size;  // which, unlike the sizes' running sum, cannot wrap

  BALEEN_HD void operator()(u32 i) const {
    const u32 marks = frames[i].marks;
    const bool is_dropped = (marks & mark::dropped) != 0;
    const bool is_sent = needs.leaving || (needs.changes && (marks & mark::rewritten) != 0);
    const bool has_bytes = (marks & mark::handed_out) != 0 || (is_sent && !is_dropped && !frames[i].is_foreign);
    // Another lane sends a foreign frame on, unless it hears of this.
    const bool drop_matters = needs.changes || (needs.leaving && frames[i].is_foreign);
    counts[i] = has_bytes || (is_dropped && drop_matters) || (marks & mark::rejected) != 0 ? 1 : 0;
    sizes[i] = has_bytes ? sizeof(PcapRecordHeader) + frames[i].packet->frame_size : 0;
    if (has_bytes) add_to(total_size, sizes[i]);
  }
};

struct PackDepartures {
  static constexpr const char* name = "depart: pack";
  Span<const Passage> frames;
  Span<const u32> count_ends;
  Span<const u32> size_ends;
  Span<Departure> departures;
  u8* records;

  BALEEN_HD void operator()(u32 i, Team team) const {
    if (count_ends[i] == (i == 0 ? 0 : count_ends[i - 1])) return;
    const Packet& packet = *frames[i].packet;
    const u32 marks = frames[i].marks | (frames[i].is_foreign ? mark::foreign : 0);
    if (team.leads())
      departures[count_ends[i] - 1] = {packet.number, size_ends[i], static_cast<u16>(marks), packet.link_type};
    const u32 start = i == 0 ? 0 : size_ends[i - 1];
    if (start == size_ends[i]) return;
    const PcapRecordHeader header{static_cast<u32>(packet.time_us / microseconds_per_second),
                                  static_cast<u32>(packet.time_us % microseconds_per_second), packet.frame_size,
                                  packet.wire_size};
    team.copy(records + start, {reinterpret_cast<const u8*>(&header), sizeof header});
    team.copy(records + start + sizeof header, {packet.frame, packet.frame_size});
  }
};

}  // namespace baleen::chain
