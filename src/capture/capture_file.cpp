#include "capture/capture_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "capture/file_headers.hpp"

namespace baleen {
CaptureFile::CaptureFile(const std::filesystem::path& path) {
  std::error_code error;
  size_ = std::filesystem::file_size(path, error);
  if (error) throw Error(error.message());
  descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) throw Error(std::generic_category().message(errno));
}

CaptureFile::~CaptureFile() { close(descriptor_); }

void CaptureFile::read(u64 offset, Span<u8> target) const {
  while (!target.empty()) {
    const ssize_t got = pread(descriptor_, target.data(), target.size(), static_cast<off_t>(offset));
    if (got < 0) throw CorruptCapture(std::generic_category().message(errno));
    if (got == 0) throw CorruptCapture("it shrank while it was read");
    offset += static_cast<u64>(got);
    target = target.from(static_cast<u32>(got));
  }
}

void BytesInMemory::read(u64 offset, Span<u8> target) const {
  std::ranges::copy(span_of(bytes_).slice(static_cast<u32>(offset), target.size()), target.begin());
}

std::string describe_unreadable(const std::string& name, std::string_view cause) {
  return "cannot read the capture " + name + ": " + std::string{cause};
}

}  // namespace baleen
