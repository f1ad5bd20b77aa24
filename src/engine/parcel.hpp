#pragma once

#include "decode/packet.hpp"
#include "exec/workspace.hpp"

namespace baleen {

// A lane's packets, gathered on the front's card so that two copies take them to the lane's.
struct Parcel {
  Span<const Packet> packets;
  Bytes frames;
};

// The parcel lies in the workspace.
Parcel pack(Workspace& work, Span<const Packet* const> packets);

// Where a lane keeps the parcels of a batch while it works on them.
class Inbox {
 public:
  Inbox(Backend backend, u32 most_packets, u32 most_bytes);

  Span<const Packet* const> fetch(Executor& executor, const Parcel& parcel);
  void clear() { packet_count_ = byte_count_ = 0; }

 private:
  Buffer<Packet> packets_;
  Buffer<const Packet*> listed_;
  Memory frames_;
  u32 packet_count_ = 0;
  u32 byte_count_ = 0;
};

}  // namespace baleen
