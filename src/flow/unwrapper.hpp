#pragma once

#include "flow/defragmenter.hpp"

namespace baleen {

// Rebuilds datagrams and opens tunnels for one lane. Whose flow a fragment or a tunnel's packet belongs to is known
// only after that, so every lane is dealt them all, and keeps its own. Nothing lasts until it is committed.
class Unwrapper {
 public:
  // Each of its two defragmenters gets that many datagrams, and that much store.
  Unwrapper(Backend backend, const FlowSettings& settings, u32 lane, u32 lanes, u32 datagrams, u64 store_size);

  Span<const Packet* const> unwrap(Workspace& work, Span<const Packet* const> packets, const DecodeSettings& settings);
  void commit(Workspace& work);

  // As Defragmenter's.
  void expire(Workspace& work, u32 cutoff);
  bool evict(Workspace& work, const DatagramsFull& full);

 private:
  Span<const Packet* const> open_tunnels(Workspace& work, Span<const Packet* const> packets,
                                         const DecodeSettings& settings, bool is_first_round) const;

  u32 lane_;
  u32 lanes_;
  Defragmenter outside_;
  Defragmenter inside_;
};

}  // namespace baleen
