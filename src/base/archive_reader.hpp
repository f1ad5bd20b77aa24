#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/span.hpp"

struct archive;

namespace baleen {

// Reads a file from its start, undoing gzip, zstd, lz4, xz and bzip2. Failures throw Error, with the cause alone.
class ArchiveReader {
 public:
  // An empty path is standard input. A file that is not taken as a tar archive has one member, or none if it is empty.
  ArchiveReader(const std::filesystem::path& path, bool takes_tar, u32 block_size = mib);

  // Moves on to the next regular file, and gives its name. A tar archive may unpack to 4 GiB.
  std::optional<std::string> next_member();
  bool is_tar() const;

  // Gives how many bytes it read, which is 0 only at the member's end.
  u32 read_some(Span<u8> target);
  // How much of the file has been used up.
  u64 stored_position() const;
  // Of the member, or nothing if that is more than `most` bytes.
  std::optional<std::string> read_rest(u64 most);

 private:
  [[noreturn]] void fail() const;

  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace baleen
