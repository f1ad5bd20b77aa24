#include "base/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <system_error>
#include <vector>

#include "base/error.hpp"

namespace baleen {

ArchiveReader::ArchiveReader(const std::filesystem::path& path, bool takes_tar, u32 block_size)
    : archive_{archive_read_new(), archive_read_free} {
  for (const auto support :
       {archive_read_support_filter_gzip, archive_read_support_filter_zstd, archive_read_support_filter_lz4,
        archive_read_support_filter_xz, archive_read_support_filter_bzip2, archive_read_support_format_empty,
        archive_read_support_format_raw}) {
    support(archive_.get());
  }
  if (takes_tar) archive_read_support_format_tar(archive_.get());
  if (archive_read_open_filename(archive_.get(), path.empty() ? nullptr : path.c_str(), block_size) != ARCHIVE_OK)
    fail();
}

std::optional<std::string> ArchiveReader::next_member() {
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) return std::nullopt;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
    // Even a member that is passed over has to be decompressed.
    if (is_tar() && static_cast<u64>(archive_filter_bytes(archive_.get(), 0)) + archive_entry_size(entry) > 4 * gib)
      throw Error("the archive unpacks to more than 4 GiB");
    const char* name = archive_entry_pathname(entry);
    if (archive_entry_filetype(entry) == AE_IFREG) return name != nullptr ? name : "";
  }
}

bool ArchiveReader::is_tar() const {
  return (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
}

u32 ArchiveReader::read_some(Span<u8> target) {
  const la_ssize_t size = archive_read_data(archive_.get(), target.data(), target.size());
  if (size < 0) fail();
  return static_cast<u32>(size);
}

u64 ArchiveReader::stored_position() const { return archive_filter_bytes(archive_.get(), -1); }

std::optional<std::string> ArchiveReader::read_rest(u64 most) {
  std::string text;
  std::vector<u8> block(64 * kib);
  while (const u32 size = read_some(span_of(block))) {
    if (text.size() + size > most) return std::nullopt;
    text += text_of(span_of(block).first(size));
  }
  return text;
}

void ArchiveReader::fail() const {
  const int number = archive_errno(archive_.get());
  const char* text = archive_error_string(archive_.get());
  if (number > 0 && number != EILSEQ && number != EINVAL) throw Error(std::generic_category().message(number));
  throw Error(std::string{"it is cut short or corrupt"} + (text != nullptr ? std::string{" ("} + text + ')' : ""));
}

}  // namespace baleen
