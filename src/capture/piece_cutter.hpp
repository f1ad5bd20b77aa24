#pragma once

#include "capture/stream_readers.hpp"

namespace baleen {

// Cuts a list of captures into pieces, for any number of threads. A plain file's part is only marked out, so those are
// read side by side.
class PieceCutter {
 public:
  // `threads` decompress. Pieces of plain files may have the `largest` size, but not the first or the last: those
  // overlap with nothing.
  PieceCutter(const CaptureList& list, u32 piece_size, u32 threads = 1, u32 largest = 0);

  // Null once the piece without parts has been given.
  std::unique_ptr<CapturePiece> next();
  // The capture's next part, if it has one, is empty and its last.
  void abandon(const ListedCapture& capture);

 private:
  std::optional<PiecePart> cut(const ListedCapture& capture, u32 most, bool has_to_be_whole);
  std::optional<PiecePart> cut_file(const ListedCapture& capture, u32 most, bool has_to_be_whole);

  const CaptureList& list_;
  u32 piece_size_;
  u32 largest_;
  u64 plain_left_ = 0;  // bytes
  std::mutex mutex_;
  u64 pieces_ = 0;
  size_t current_ = 0;
  const ListedCapture* abandoned_ = nullptr;
  std::shared_ptr<const CaptureBytes> file_;
  u64 offset_ = 0;
  StreamReaders streams_;
};

}  // namespace baleen
