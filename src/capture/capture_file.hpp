#pragma once

#include <filesystem>
#include <vector>

#include "base/span.hpp"

namespace baleen {

// Bytes of a capture, which any number of threads may read at once. A failed read throws CorruptCapture.
class CaptureBytes {
 public:
  virtual ~CaptureBytes() = default;

  virtual u64 size() const = 0;
  virtual void read(u64 offset, Span<u8> target) const = 0;
};

class CaptureFile final : public CaptureBytes {
 public:
  // Throws Error, with the cause alone.
  explicit CaptureFile(const std::filesystem::path& path);
  ~CaptureFile() override;
  CaptureFile(const CaptureFile&) = delete;
  CaptureFile& operator=(const CaptureFile&) = delete;

  u64 size() const override { return size_; }
  void read(u64 offset, Span<u8> target) const override;

 private:
  u64 size_ = 0;
  int descriptor_ = -1;
};

class BytesInMemory final : public CaptureBytes {
 public:
  explicit BytesInMemory(std::vector<u8> bytes) : bytes_{std::move(bytes)} {}

  u64 size() const override { return bytes_.size(); }
  void read(u64 offset, Span<u8> target) const override;

 private:
  std::vector<u8> bytes_;
};

// What the user is told of a capture that cannot be read to its end.
std::string describe_unreadable(const std::string& name, std::string_view cause);

}  // namespace baleen
