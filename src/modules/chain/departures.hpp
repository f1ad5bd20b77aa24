#pragma once

#include <mutex>
#include <span>

#include "exec/workspace.hpp"
#include "modules/chain/departure_stages.hpp"

// The way of frames from the lanes to the host.
namespace baleen::chain {

// Those of one slice, in capture order.
struct DepartureBlock {
  Span<const Departure> departures;
  Bytes records;
  std::shared_ptr<Memory> memory;  // once they are on the host
};

// A frame as the host hears of it from all lanes together.
struct Leaver {
  u64 number = 0;
  Bytes record;  // empty if the bytes are not wanted
  u16 marks = 0;
  u16 link_type = 0;

  bool has(u32 any_of) const { return (marks & any_of) != 0; }
  // A foreign frame that its own lane has not listed was dropped there.
  bool leaves() const { return !has(mark::dropped | mark::foreign); }
  Bytes frame() const { return record.from(sizeof(PcapRecordHeader)); }
  Record as_captured() const;
};

// Host memory for departures. Pinning takes longer than the copy, so blocks are used again; there are never more than
// the batches under way need.
class BlockPool {
 public:
  void stock(Backend backend, u32 blocks, u64 size);
  // The pool has to outlast the block.
  std::shared_ptr<Memory> take(Backend backend, u64 size);

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Memory>> free_;
};

// The block lies in the workspace.
DepartureBlock pack_departures(Workspace& work, DepartureNeeds needs, Span<const Passage> frames);
DepartureBlock download_departures(Executor& executor, const DepartureBlock& block, BlockPool& pool);

// Takes a batch's blocks, which are not empty and have to outlast the result. It has one entry for each frame, in
// capture order.
void merge_departures(std::span<const DepartureBlock* const> blocks, std::vector<Leaver>& leavers);

}  // namespace baleen::chain
