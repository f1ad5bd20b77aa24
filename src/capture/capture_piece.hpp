#pragma once

#include <mutex>

#include "capture/capture_list.hpp"

namespace baleen {

// A stretch of one capture.
struct PiecePart {
  const ListedCapture* capture = nullptr;
  std::shared_ptr<const CaptureBytes> bytes;  // null for a whole file, which is open only while it is read
  u64 offset = 0;                             // in those bytes
  u32 size = 0;
  u32 place = 0;        // in the piece
  u64 stored_size = 0;  // how much of the file it stands for
  bool starts_capture = true;
  bool ends_capture = true;
  std::string fault;  // why the capture ends here, if it should not
};

// What one front takes at a time: a stretch of one capture, or several whole ones. That which follows all others has no
// parts. A part that cannot be read does not keep the others from it.
class CapturePiece final : public CaptureBytes {
 public:
  explicit CapturePiece(u64 number) : number_{number} {}

  u64 number() const { return number_; }
  const std::vector<PiecePart>& parts() const { return parts_; }
  void add(PiecePart part);
  // Once it has been read, so that the decompressors can use their memory again.
  void let_go_of_bytes();

  u64 size() const override { return parts_.empty() ? 0 : parts_.back().place + parts_.back().size; }
  void read(u64 offset, Span<u8> target) const override;
  // Once it has been read. Empty if that went well.
  const std::string& why_unread(size_t part) const { return unread_[part]; }

 private:
  u64 number_;
  std::vector<PiecePart> parts_;
  mutable std::mutex mutex_;
  mutable std::vector<std::string> unread_;
};

}  // namespace baleen
