#pragma once

#include <filesystem>
#include <string>

#include "base/span.hpp"

namespace baleen {

// The bytes of a capture, which any number of threads may read at once.
class CaptureSource {
 public:
  virtual ~CaptureSource() = default;

  virtual std::string name() const = 0;
  virtual u64 size() const = 0;
  virtual void read(u64 offset, Span<u8> target) const = 0;

  // Throws Error unless it starts like a capture.
  void check_format() const;
};

class CaptureFile final : public CaptureSource {
 public:
  explicit CaptureFile(std::filesystem::path path);
  ~CaptureFile() override;
  CaptureFile(const CaptureFile&) = delete;
  CaptureFile& operator=(const CaptureFile&) = delete;

  std::string name() const override { return path_.string(); }
  u64 size() const override { return size_; }
  void read(u64 offset, Span<u8> target) const override;

 private:
  std::filesystem::path path_;
  u64 size_ = 0;
  int descriptor_ = -1;
};

}  // namespace baleen
