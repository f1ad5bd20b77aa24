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
  const Span<Packet> packets = packets_.span().slice(packet_count_, count);
  const Span<const Packet*> listed = listed_.span().slice(packet_count_, count);
  u8* frames = frames_.data() + byte_count_;
  packet_count_ += count;
  byte_count_ += parcel.frames.size();
  executor.timed("parcels: fetch", [&] {
    executor.copy(packets.data(), parcel.packets.data(), u64{count} * sizeof(Packet));
    executor.copy(frames, parcel.frames.data(), parcel.frames.size());
  });
  executor.for_each(count, UnpackPackets{packets, parcel.frames.data(), frames, listed});
  return listed;
}

}  // namespace baleen
