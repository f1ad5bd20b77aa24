#include "capture/piece_cutter.hpp"

#include "capture/separate_numbers.hpp"

namespace baleen {

std::unique_ptr<CapturePiece> PieceCutter::next() {
  const std::scoped_lock lock{mutex_};
  const size_t count = list_.captures.size();
  if (current_ > count) return nullptr;
  auto piece = std::make_unique<CapturePiece>(pieces_++);
  if (current_ == count) ++current_;
  for (const size_t first = current_; current_ < count;) {
    const ListedCapture& capture = list_.captures[current_];
    if (capture.ordinal - list_.captures[first].ordinal >= captures_told_apart) break;
    std::optional<PiecePart> part = cut(capture, piece_size_ - static_cast<u32>(piece->size()), current_ != first);
    if (!part) break;
    part->starts_capture = offset_ == 0;
    const bool is_whole = part->starts_capture && part->ends_capture;
    offset_ = part->ends_capture ? 0 : offset_ + part->size;
    if (part->ends_capture) {
      ++current_;
      file_.reset();
    }
    piece->add(std::move(*part));
    if (!is_whole) break;
  }
  return piece;
}

void PieceCutter::abandon(const ListedCapture& capture) {
  const std::scoped_lock lock{mutex_};
  abandoned_ = &capture;
}

std::optional<PiecePart> PieceCutter::cut(const ListedCapture& capture, u32 most, bool has_to_be_whole) {
  if (&capture != abandoned_)
    return capture.is_stream ? streams_.take(most, has_to_be_whole) : cut_file(capture, most, has_to_be_whole);
  if (capture.is_stream) streams_.abandon();
  return PiecePart{&capture};
}

// Whole files are left for the readers to open, side by side. A piece may have more than a process may have open.
std::optional<PiecePart> PieceCutter::cut_file(const ListedCapture& capture, u32 most, bool has_to_be_whole) try {
  if (has_to_be_whole && !capture.bytes) {
    const auto size = static_cast<u32>(capture.stored_size);
    return capture.stored_size > most
               ? std::nullopt
               : std::optional{PiecePart{.capture = &capture, .size = size, .stored_size = size}};
  }
  if (!file_) file_ = capture.bytes ? capture.bytes : std::make_shared<CaptureFile>(capture.path);
  const u64 left = file_->size() - offset_;
  if (left > most && has_to_be_whole) return std::nullopt;
  const auto size = static_cast<u32>(lesser<u64>(left, most));
  return PiecePart{.capture = &capture,
                   .bytes = file_,
                   .offset = offset_,
                   .size = size,
                   .stored_size = size,
                   .ends_capture = size == left};
} catch (const Error& error) {
  return PiecePart{.capture = &capture, .fault = describe_unreadable(capture.name, error.what())};
}

}  // namespace baleen
