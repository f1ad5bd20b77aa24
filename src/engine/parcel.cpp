#include "engine/parcel.hpp"

#include "engine/parcel_stages.hpp"

namespace baleen {

Parcel pack(Workspace& work, Span<const Packet* const> packets) {
  if (packets.empty()) return {};
  const Span<u32> frame_ends = work.allocate<u32>(packets.size());
  work.for_each(packets.size(), MeasureFrames{packets, frame_ends});
  work.inclusive_sum(frame_ends);
  const Span<Packet> packed = work.allocate<Packet>(packets.size());
  const Span<u8> frames = work.allocate<u8>(work.read(&frame_ends.back()));
  work.for_each(packets.size(), PackPackets{packets, frame_ends, packed, frames.data()});
  return {packed, frames};
}

Inbox::Inbox(Backend backend, u32 most_packets, u32 most_bytes)
    : packets_{backend, most_packets}, listed_{backend, most_packets}, frames_{backend, most_bytes} {}

Span<const Packet* const> Inbox::fetch(Executor& executor, const Parcel& parcel) {
  const u32 count = parcel.packets.size();
  executor.timed("parcels: fetch", [&] {
    executor.copy(packets_.span().data(), parcel.packets.data(), u64{count} * sizeof(Packet));
    executor.copy(frames_.data(), parcel.frames.data(), parcel.frames.size());
  });
  executor.for_each(count, UnpackPackets{packets_.span(), parcel.frames.data(), frames_.data(), listed_.span()});
  return listed_.span().first(count);
}

}  // namespace baleen
