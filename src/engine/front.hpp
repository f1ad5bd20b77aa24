#pragma once

#include <optional>

#include "capture/indexer.hpp"
#include "capture/piece_loader.hpp"
#include "engine/handover.hpp"
#include "engine/plan.hpp"

namespace baleen {

// What runs on from one piece to the next. Only the front whose turn it is touches it.
struct InputProgress {
  Indexer indexer;
  ChecksumPolicy checksums;
  u64 batches = 0;
  u64 packets = 0;
  u64 bad_checksums = 0;  // while the policy is automatic
  u64 last_time_us = 0;
  u32 clock = 0;
  std::optional<std::string> fault;  // why the capture could not be read to its end
};

// Takes pieces of the capture from the file to decoded packets.
class Front {
 public:
  Front(const Plan& plan, u32 seat, PieceLoader& loader, bool profile);

  const StageTimes& times() const { return work_.times(); }

  // Takes every plan.fronts-th piece, from `first_piece` on.
  void run(const CaptureSource& source, u64 first_piece, InputProgress& input, Handover& handover);

 private:
  void index_piece(Span<u8> piece, bool is_last, InputProgress& input, Handover& handover);
  void end_input(InputProgress& input, Handover& handover, u64 cut_bytes) const;
  Batch decode(Span<const Record> records, Span<const u32> clocks, u64 first_number, bool validate_checksums);

  Plan plan_;
  u32 seat_;
  PieceLoader& loader_;
  Memory piece_;
  Workspace work_;
};

}  // namespace baleen
