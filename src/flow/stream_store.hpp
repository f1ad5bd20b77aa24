#pragma once

#include <array>

#include "exec/workspace.hpp"
#include "flow/assembler.hpp"
#include "flow/copier.hpp"

namespace baleen {

// Keeps the bytes of unfinished streams from batch to batch. Carries are appended to one of two spaces, and when that
// is mostly stale the live ones move to the other. Nothing is ever freed singly, so nothing fragments.
class StreamStore {
 public:
  StreamStore(Backend backend, u32 slots, u64 size, u32 memos = 0);

  Span<Carry> carries() const { return carries_.span(); }
  u64 used() const { return used_; }  // stale bytes too

  // A stage that runs Assemblers goes between these two.
  Assembly open(Workspace& work, u32 most_streams);
  void gather(Workspace& work, const Assembly& assembly);
  bool has_streams() const { return !streams_.empty(); }

  Memos memos() const { return {memos_.span(), spaces_[0].data()}; }
  // Each is from Memos::to_keep. If several modules call this for one slice, the first decides.
  void keep_memos(Span<const Stream> memos) {
    if (fresh_memos_.empty()) fresh_memos_ = memos;
  }

  // Finds room for what is kept, or throws StateFull. No slot at or above the limit has been used, and no memo of a
  // flow that has no deadline here.
  void prepare_commit(Workspace& work, u32 slot_limit, Span<const u32> deadlines = {});
  void commit(Workspace& work);

 private:
  void compact(Workspace& work, u32 slot_limit, Span<const u32> deadlines);

  Buffer<Carry> carries_;
  Buffer<Carry> memos_;
  bool has_had_memos_ = false;
  std::array<Memory, 2> spaces_;  // the first is in use
  u64 used_ = 0;
  u64 compact_at_ = 0;
  Span<const Stream> streams_;
  Span<Carry> measured_;
  Span<const Stream> fresh_memos_;
  Span<Carry> measured_memos_;
  u64 needed_ = 0;
  Copier writer_;
};

}  // namespace baleen
