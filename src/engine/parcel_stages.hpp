#pragma once

#include "base/team.hpp"
#include "decode/packet.hpp"

namespace baleen {

struct MeasureFrames {
  static constexpr const char* name = "parcels: measure";
  Span<const Packet* const> packets;
  Span<u32> sizes;

  BALEEN_HD void operator()(u32 i) const { sizes[i] = packets[i]->frame_size; }
};

struct PackPackets {
  static constexpr const char* name = "parcels: pack";
  Span<const Packet* const> packets;
  Span<const u32> frame_ends;
  Span<Packet> packed;
  u8* frames;

  BALEEN_HD void operator()(u32 i, Team team) const {
    const Packet& packet = *packets[i];
    u8* frame = frames + (frame_ends[i] - packet.frame_size);
    team.copy(frame, {packet.frame, packet.frame_size});
    if (!team.leads()) return;
    packed[i] = packet;
    packed[i].frame = frame;
  }
};

struct UnpackPackets {
  static constexpr const char* name = "parcels: unpack";
  Span<Packet> packets;
  const u8* old_frames;
  const u8* new_frames;
  Span<const Packet*> listed;

  BALEEN_HD void operator()(u32 i) const {
    packets[i].frame = new_frames + (packets[i].frame - old_frames);
    listed[i] = &packets[i];
  }
};

}  // namespace baleen
