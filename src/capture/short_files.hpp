#pragma once

#include "capture/capture_piece.hpp"
#include "capture/short_file_stages.hpp"
#include "exec/workspace.hpp"

namespace baleen {

// Indexes all the short, regular files of a piece at once, a thread to each. An Indexer waits for the back end several
// times for each file, which takes longer than reading a megabyte.
class ShortFiles {
 public:
  // The piece lies at `bytes`.
  void count(Workspace& work, const CapturePiece& piece, Bytes bytes);
  // ShortFile::irregular for a part that has to be indexed otherwise.
  u32 records_in(size_t part) const { return counts_[part]; }

  // The records are there after the next `list`.
  void ask_for(size_t part, Record* records) { asked_.emplace_back(part, records); }
  void list(Workspace& work);

 private:
  static constexpr u32 longest = 4 * mib;

  Span<ShortFile> walk_asked(Workspace& work);

  const CapturePiece* piece_ = nullptr;
  Bytes bytes_;
  std::vector<u32> counts_;
  std::vector<std::pair<size_t, Record*>> asked_;
};

}  // namespace baleen
