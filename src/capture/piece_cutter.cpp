#include "capture/piece_cutter.hpp"

#include "base/error.hpp"

namespace baleen {

std::optional<CapturePiece> PieceCutter::next() {
  const std::scoped_lock lock{mutex_};
  if (current_ > list_.captures.size()) return std::nullopt;
  CapturePiece piece{pieces_++};
  if (current_ < list_.captures.size()) piece.capture = &list_.captures[current_];
  if (piece.capture != nullptr && piece.capture != abandoned_)
    piece.capture->is_stream ? cut_stream(piece) : cut_file(piece);
  if (piece.ends_capture) {
    ++current_;
    offset_ = 0;
    file_.reset();
    stream_.reset();
  }
  return piece;
}

void PieceCutter::abandon(const ListedCapture& capture) {
  const std::scoped_lock lock{mutex_};
  abandoned_ = &capture;
}

void PieceCutter::cut_file(CapturePiece& piece) try {
  if (!file_) file_ = piece.capture->bytes ? piece.capture->bytes : std::make_shared<CaptureFile>(piece.capture->path);
  piece.bytes = file_;
  piece.offset = offset_;
  piece.size = static_cast<u32>(lesser<u64>(file_->size() - offset_, piece_size_));
  offset_ += piece.size;
  piece.ends_capture = offset_ == file_->size();
} catch (const Error& error) {
  piece.fault = error.what();
}

// It reads a little at a time, since what a failed read had decompressed is lost.
void PieceCutter::cut_stream(CapturePiece& piece) {
  constexpr u32 step = 64 * kib;
  std::vector<u8> bytes;
  bytes.reserve(piece_size_);
  try {
    bool goes_on = stream_ || stream_.emplace(piece.capture->path, false).next_member();
    while (goes_on && piece.size < piece_size_) {
      bytes.resize(lesser(piece.size + step, piece_size_));
      const u32 size = stream_->read_some(span_of(bytes).from(piece.size));
      piece.size += size;
      goes_on = size != 0;
    }
    piece.ends_capture = !goes_on;
  } catch (const Error& error) {
    piece.fault = describe_unreadable(piece.capture->name, error.what());
  }
  piece.bytes = std::make_shared<BytesInMemory>(std::move(bytes));
}

}  // namespace baleen
