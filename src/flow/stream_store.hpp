#pragma once

#include <array>

#include "exec/workspace.hpp"
#include "flow/assembler.hpp"

namespace baleen {

// Keeps the bytes of unfinished streams from batch to batch. Carries are appended to one of two spaces, and when that
// is mostly stale the live ones move to the other. Nothing is ever freed singly, so nothing fragments.
class StreamStore {
 public:
  StreamStore(Backend backend, u32 slots, u64 size);

  Span<Carry> carries() const { return carries_.span(); }
  u64 used() const { return used_; }  // stale bytes too

  // A stage that runs Assemblers goes between these two.
  Assembly open(Workspace& work, u32 most_streams);
  void gather(Workspace& work, const Assembly& assembly);
  bool has_streams() const { return !streams_.empty(); }

  // Finds room for what the streams keep, or throws StateFull. No slot at or above the limit has been used.
  void prepare_commit(Workspace& work, u32 slot_limit);
  void commit(Workspace& work);

 private:
  void compact(Workspace& work, u32 slot_limit);

  Buffer<Carry> carries_;
  std::array<Memory, 2> spaces_;  // the first is in use
  u64 used_ = 0;
  u64 compact_at_ = 0;
  Span<const Stream> streams_;
  Span<Carry> measured_;
  u64 needed_ = 0;
};

}  // namespace baleen
