#pragma once

#include "capture/indexer.hpp"
#include "capture/piece_cutter.hpp"
#include "capture/piece_loader.hpp"
#include "capture/short_files.hpp"
#include "engine/batch_maker.hpp"

namespace baleen {

// What runs on from one piece to the next. Only the front whose turn it is touches it.
struct InputProgress {
  Indexer indexer;
  Numbering numbering;
  bool had_finer_stamps = false;
  bool is_corrupt = false;  // the capture at hand, whose other pieces are passed over
};

// Takes pieces of the captures from their files to decoded packets.
class Front {
 public:
  Front(const Plan& plan, u32 seat, PieceLoader& loader, bool profile);

  const StageTimes& times() const { return work_.times(); }

  void run(PieceCutter& cutter, InputProgress& input, Handover& handover);

 private:
  void index_part(const CapturePiece& piece, size_t index, InputProgress& input, BatchMaker& batches);
  void end_capture(const PiecePart& part, InputProgress& input) const;
  void send_listed(BatchMaker& batches, bool ends_piece);

  Plan plan_;
  u32 seat_;
  PieceLoader& loader_;
  Memory piece_;
  Buffer<Record> records_;
  Workspace work_;
  ShortFiles short_files_;
  std::vector<CaptureStretch> stretches_;  // of the records that have been listed and not yet sent
  u32 listed_ = 0;
};

}  // namespace baleen
