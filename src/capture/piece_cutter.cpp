#include "capture/piece_cutter.hpp"

#include "capture/separate_numbers.hpp"

namespace baleen {

PieceCutter::PieceCutter(const CaptureList& list, u32 piece_size, u32 threads, u32 largest)
    : list_{list},
      piece_size_{piece_size},
      largest_{greater(largest, piece_size)},
      streams_{list, threads, piece_size} {
  for (const ListedCapture& capture : list.captures) plain_left_ += capture.is_stream ? 0 : capture.stored_size;
}

std::unique_ptr<CapturePiece> PieceCutter::next() {
  const std::scoped_lock lock{mutex_};
  const size_t count = list_.captures.size();
  if (current_ > count) return nullptr;
  const bool is_large = pieces_ > 0 && plain_left_ >= u64{largest_} + piece_size_;
  auto piece = std::make_unique<CapturePiece>(pieces_++);
  if (current_ == count) ++current_;
  for (const size_t first = current_; current_ < count;) {
    const ListedCapture& capture = list_.captures[current_];
    if (capture.ordinal - list_.captures[first].ordinal >= captures_told_apart) break;
    const u32 size = is_large && !capture.is_stream ? largest_ : piece_size_;
    std::optional<PiecePart> part = cut(capture, size - lesser<u64>(piece->size(), size), current_ != first);
    if (!part) break;
    if (!capture.is_stream) plain_left_ -= lesser<u64>(part->size, plain_left_);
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
