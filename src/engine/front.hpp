#pragma once

#include "capture/indexer.hpp"
#include "capture/piece_cutter.hpp"
#include "capture/piece_loader.hpp"
#include "engine/handover.hpp"
#include "engine/plan.hpp"

namespace baleen {

// What runs on from one piece to the next. Only the front whose turn it is touches it.
struct InputProgress {
  Indexer indexer;
  DecodeSettings decoding;
  bool samples_checksums = false;
  u64 batches = 0;
  u64 packets = 0;
  u64 bad_checksums = 0;  // in the sample
  u64 first_time_us = 0;
  u64 last_time_us = 0;
  u32 clock = 0;
  u64 cut_bytes = 0;
  std::vector<std::string> cut_captures;
  bool had_finer_stamps = false;
  bool is_corrupt = false;          // the capture at hand, whose other pieces are passed over
  std::vector<std::string> faults;  // each says why a capture could not be read to its end
};

// Takes pieces of the capture from the file to decoded packets.
class Front {
 public:
  Front(const Plan& plan, u32 seat, PieceLoader& loader, bool profile);

  const StageTimes& times() const { return work_.times(); }

  void run(PieceCutter& cutter, InputProgress& input, Handover& handover);

 private:
  bool index_piece(const CapturePiece& piece, Span<u8> bytes, InputProgress& input, Handover& handover);
  void end_turn(const CapturePiece& piece, InputProgress& input, Handover& handover) const;
  void end_input(const InputProgress& input, Handover& handover) const;

  Plan plan_;
  u32 seat_;
  PieceLoader& loader_;
  Memory piece_;
  Workspace work_;
};

}  // namespace baleen
