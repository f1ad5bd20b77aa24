#include "capture/capture_piece.hpp"

#include <algorithm>

namespace baleen {

void CapturePiece::add(PiecePart part) {
  part.place = static_cast<u32>(size());
  parts_.push_back(std::move(part));
  unread_.emplace_back();
}

void CapturePiece::let_go_of_bytes() {
  for (PiecePart& part : parts_) part.bytes.reset();
}

void CapturePiece::read(u64 offset, Span<u8> target) const {
  auto part = std::ranges::upper_bound(parts_, offset, {}, &PiecePart::place) - 1;
  for (; !target.empty(); ++part) {
    const auto within = static_cast<u32>(offset - part->place);
    const Span<u8> share = target.first(part->size - within);
    try {
      if (!share.empty() && part->bytes) part->bytes->read(part->offset + within, share);
      if (!share.empty() && !part->bytes) CaptureFile{part->capture->path}.read(within, share);
    } catch (const Error& error) {
      const std::scoped_lock lock{mutex_};
      unread_[part - parts_.begin()] = describe_unreadable(part->capture->name, error.what());
    }
    offset += share.size();
    target = target.from(share.size());
  }
}

}  // namespace baleen
