#pragma once

#include <mutex>

#include "exec/workspace.hpp"
#include "modules/chain/departure_stages.hpp"

// The way of frames from the lanes to the host.
namespace baleen::chain {

// Those of one slice, in capture order.
struct DepartureBlock {
  Span<const Departure> departures;
  Bytes records;
  std::shared_ptr<Memory> memory;  // of the host, once they are there or on their way
  Executor* courier = nullptr;     // if they are on their way

  void await_arrival() const {
    if (courier != nullptr) courier->wait();
  }
};

// Host memory for departures. Pinning takes longer than the copy, so blocks are used again; there are never more than
// the batches under way need.
class BlockPool {
 public:
  void stock(Backend backend, u32 blocks, u64 size);
  // Of those that it was stocked with, or 0.
  u64 block_size() const { return block_size_; }
  // The pool has to outlast the block.
  std::shared_ptr<Memory> take(Backend backend, u64 size);

 private:
  u64 block_size_ = 0;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Memory>> free_;
};

// The block lies in the workspace.
DepartureBlock pack_departures(Workspace& work, DepartureNeeds needs, Span<const Passage> frames);

// Brings a lane's blocks to the host. A large one takes as long as several stages, so it is set aside on the card and
// goes on from there while the lane takes its next slice.
class DepartureCourier {
 public:
  // The pool has to outlast it.
  DepartureCourier(Backend backend, BlockPool& pool);

  // It has to outlast the result.
  DepartureBlock download(Executor& lane, const DepartureBlock& block);

 private:
  BlockPool& pool_;
  Memory aside_;
  Executor own_;
};

}  // namespace baleen::chain
