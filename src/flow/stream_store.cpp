#include "flow/stream_store.hpp"

#include "flow/flow_table.hpp"
#include "flow/stream_store_stages.hpp"

namespace baleen {
namespace {

// A CPU has no teams to share a copy among.
Copier copier_for(Workspace& work, u64 size) {
  const u64 pieces = work.backend() == Backend::gpu ? size / Copier::piece_size : 0;
  return {work.open_list<Copier::Piece>(lesser<u64>(pieces, mib))};
}

void finish(Workspace& work, const Copier& copier) {
  const FinishCopies stage{copier};
  work.for_each(stage.teams(), stage);
}

}  // namespace

StreamStore::StreamStore(Backend backend, u32 slots, u64 size, u32 memos)
    : carries_{backend, slots}, memos_{backend, memos}, spaces_{Memory{backend, size / 2}, Memory{backend, size / 2}} {}

Assembly StreamStore::open(Workspace& work, u32 most_streams) {
  fresh_memos_ = {};
  const List<Stream> streams = work.open_list<Stream>(most_streams);
  const Heap heap = work.open_heap();
  return {carries(), spaces_[0].data(), streams, work.open_list<CopyOrder>(), heap};
}

void StreamStore::gather(Workspace& work, const Assembly& assembly) {
  work.close(assembly.heap);
  const u64 most_bytes = work.read(assembly.heap.used);
  const Span<const CopyOrder> orders = work.close(assembly.orders);
  streams_ = work.close(assembly.streams);
  const Copier copier = copier_for(work, orders.empty() ? 0 : most_bytes);
  work.for_each(orders.size(), GatherStreams{orders, copier});
  finish(work, copier);
}

void StreamStore::prepare_commit(Workspace& work, u32 slot_limit, Span<const u32> deadlines) {
  measured_ = work.allocate<Carry>(streams_.size());
  u64* total = work.allocate_zeroed<u64>(1).data();
  work.for_each(streams_.size(), MeasureCarries{streams_, measured_, total});
  measured_memos_ = work.allocate<Carry>(fresh_memos_.size());
  work.for_each(fresh_memos_.size(), MeasureCarries{fresh_memos_, measured_memos_, total});
  needed_ = work.read(total);
  writer_ = copier_for(work, needed_);
  if (needed_ == 0 || used_ + needed_ <= compact_at_) return;

  // Held segments still point into the space that this leaves, which stays intact until the next compaction.
  compact(work, slot_limit, deadlines);
  const u64 capacity = spaces_[0].size();
  if (used_ + needed_ > capacity - capacity / 16) throw StateFull{used_, capacity};
  // A compaction reads every slot and copies every live byte, so about as much is written between two.
  // On the CPU all that is touched counts against the machine's memory, so a large store gets less slack. A GPU's is
  // set aside anyway, and there even a small compaction holds a live batch up.
  const u64 live = used_ + needed_;
  const u64 slack =
      work.backend() == Backend::gpu ? 2 * live + 256 * u64{mib} : lesser(2 * live, live / 2 + 64 * u64{mib});
  compact_at_ = lesser(capacity, live + slack + u64{slot_limit} * sizeof(Carry) + mib);
}

void StreamStore::commit(Workspace& work) {
  work.for_each(streams_.size(), WriteCarries{streams_, measured_, spaces_[0].data(), used_, carries(), writer_});
  work.for_each(fresh_memos_.size(),
                WriteCarries{fresh_memos_, measured_memos_, spaces_[0].data(), used_, memos_.span(), writer_});
  finish(work, writer_);
  has_had_memos_ = has_had_memos_ || !fresh_memos_.empty();
  used_ += needed_;
}

void StreamStore::compact(Workspace& work, u32 slot_limit, Span<const u32> deadlines) {
  u64* used = work.allocate_zeroed<u64>(1).data();
  const Copier copier = copier_for(work, used_);
  const auto move = [&](Span<Carry> slots) {
    const CompactCarries stage{slots, spaces_[0].data(), spaces_[1].data(), used, copier};
    work.for_each(stage.items(), stage);
  };
  move(carries().first(slot_limit));
  if (has_had_memos_) {
    work.for_each(deadlines.size(), DropOrphanedMemos{deadlines, memos_.span()});
    move(memos_.span().first(deadlines.size()));
  }
  finish(work, copier);
  std::swap(spaces_[0], spaces_[1]);
  used_ = work.read(used);
}

}  // namespace baleen
