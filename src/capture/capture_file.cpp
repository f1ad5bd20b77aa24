#include "capture/capture_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "capture/file_headers.hpp"

namespace baleen {
namespace {

[[noreturn]] void fail(const std::filesystem::path& path, std::string_view cause) {
  throw Error(fmt::format("cannot read the capture {}: {}", path.string(), cause));
}

}  // namespace

CaptureFile::CaptureFile(std::filesystem::path path) : path_{std::move(path)} {
  std::error_code error;
  const auto status = std::filesystem::status(path_, error);
  if (error) fail(path_, error.message());
  if (is_directory(status)) fail(path_, "it is a folder; name one file");
  if (!is_regular_file(status)) fail(path_, "it is not a regular file");
  size_ = std::filesystem::file_size(path_);
  descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) fail(path_, std::generic_category().message(errno));
}

void CaptureSource::check_format() const {
  std::array<u8, 24> start{};
  if (size() < start.size()) fail(name(), "it is too short to be a pcap or pcapng file");
  read(0, {start.data(), start.size()});
  try {
    FileHeaders{}.measure({start.data(), start.size()});
  } catch (const CorruptCapture& error) {
    fail(name(), error.what());
  }
}

CaptureFile::~CaptureFile() { close(descriptor_); }

void CaptureFile::read(u64 offset, Span<u8> target) const {
  while (!target.empty()) {
    const ssize_t got = pread(descriptor_, target.data(), target.size(), static_cast<off_t>(offset));
    if (got < 0) fail(path_, std::generic_category().message(errno));
    if (got == 0) fail(path_, "it shrank while it was read");
    offset += static_cast<u64>(got);
    target = target.from(static_cast<u32>(got));
  }
}

}  // namespace baleen
