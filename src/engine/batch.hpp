#pragma once

#include <any>
#include <functional>
#include <span>
#include <vector>

#include "base/verdict.hpp"
#include "capture/timeline.hpp"
#include "decode/decode_settings.hpp"
#include "engine/parcel.hpp"

namespace baleen {

// Some packets: listed where they lie for a lane with the front's seat, and packed for any other.
struct Share {
  Span<const Packet* const> packets;
  Parcel parcel;
};

// What has become known of the captures since the batch before.
struct InputNews {
  std::vector<CaptureStart> starts;
  u64 stored_bytes = 0;
  u32 captures_done = 0;  // if they are on their own: with this batch, all below this ordinal are
  u64 cut_bytes = 0;
  std::vector<std::string> cut_captures;
  std::vector<std::string> faults;  // each says why a capture could not be read to its end
};

// Decoded packets in the back end's memory, dealt out to the lanes.
struct Batch {
  std::vector<Share> shares;
  Share wrapped;  // fragments and tunnels, which every lane takes
  u32 seat = 0;
  u32 clock = 0;  // after its last packet; 0 if it has several captures, each with its own
  DecodeSettings decoding;
  bool ends_flows = false;  // all of them, after its packets
  bool ends_input = false;
  InputNews news;
  Counts counts;
  std::any revision;  // for the modules to take up first
  // Of a live batch. Each lane calls it once, when it has little left to do.
  std::function<void()> nears_end;
  // Of a live batch, which then lasts until this has been called.
  std::function<void(std::span<const Verdict>)> settle;
};

// What live flows take up.
struct Load {
  u64 flows = 0;
  u64 stream_bytes = 0;
};

// What one lane made of one batch.
struct LaneResult {
  std::vector<std::any> module_outputs;
  std::vector<Verdict> unjudged;  // a live sensor's packets that were too costly, and so must not pass
  Counts counts;
  Load load;  // of a live sensor, as of the last full second
};

}  // namespace baleen
