#pragma once

#include <mutex>
#include <optional>

#include "base/archive_reader.hpp"
#include "capture/capture_list.hpp"

namespace baleen {

// A stretch of one capture.
struct CapturePiece {
  u64 number = 0;
  const ListedCapture* capture = nullptr;  // null in the piece that follows all others
  std::shared_ptr<const CaptureBytes> bytes;
  u64 offset = 0;
  u32 size = 0;
  bool ends_capture = true;
  std::string fault;  // why the capture ends here, if it should not
};

// Cuts a list of captures into pieces, for any number of threads. A plain file's piece is only marked out, so those are
// read side by side; a stream's is read here.
class PieceCutter {
 public:
  PieceCutter(const CaptureList& list, u32 piece_size) : list_{list}, piece_size_{piece_size} {}

  // Nothing once the piece without a capture has been given.
  std::optional<CapturePiece> next();

  // The capture's next piece, if it has one, is empty and its last.
  void abandon(const ListedCapture& capture);

 private:
  void cut_file(CapturePiece& piece);
  void cut_stream(CapturePiece& piece);

  const CaptureList& list_;
  u32 piece_size_;
  std::mutex mutex_;
  u64 pieces_ = 0;
  size_t current_ = 0;
  const ListedCapture* abandoned_ = nullptr;
  std::shared_ptr<const CaptureBytes> file_;
  u64 offset_ = 0;
  std::optional<ArchiveReader> stream_;
};

}  // namespace baleen
