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

// Where a lane keeps a parcel while it works on it.
class Inbox {
 public:
  Inbox(Backend backend, u32 most_packets, u32 most_bytes);

  Span<const Packet* const> fetch(Executor& executor, const Parcel& parcel);

 private:
  Buffer<Packet> packets_;
  Buffer<const Packet*> listed_;
  Memory frames_;
};

}  // namespace baleen
