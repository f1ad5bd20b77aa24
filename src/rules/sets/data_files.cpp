#include "rules/sets/data_files.hpp"

#include <openssl/sha.h>
#include <unistd.h>

#include <algorithm>

#include "base/archive_reader.hpp"
#include "base/error.hpp"
#include "base/span.hpp"
#include "rules/text_file.hpp"

namespace baleen {
namespace {

// The path of a rule in an archive leads through that, and so do those of the files beside it.
std::optional<std::string> read_archived(const std::filesystem::path& path) try {
  std::error_code absent;
  std::filesystem::path archive = path;
  while (archive.has_relative_path() && !exists(archive, absent)) archive = archive.parent_path();
  if (archive == path || !is_regular_file(archive, absent)) return std::nullopt;
  ArchiveReader reader{archive, true};
  while (const std::optional<std::string> member = reader.next_member()) {
    if (!reader.is_tar() || (archive / *member).lexically_normal() != path.lexically_normal()) continue;
    if (std::optional<std::string> bytes = reader.read_rest(gib)) return bytes;
    throw Error("it holds more than 1 GiB");
  }
  return std::nullopt;
} catch (const Error& error) {
  throw Error("cannot read " + path.string() + ": " + error.what());
}

bool can_read(const std::filesystem::path& path) {
  std::error_code ignored;
  return (is_regular_file(path, ignored) && access(path.c_str(), R_OK) == 0) || read_archived(path);
}

// In place of a digest. A file that is there but barred is not the same as none.
std::string mark_of_unread(const std::filesystem::path& path) {
  std::error_code absent;
  return is_regular_file(path, absent) ? "barred" : "";
}

std::string read_anywhere(const std::filesystem::path& path, std::string_view role) {
  std::optional<std::string> archived = read_archived(path);
  return archived ? std::move(*archived) : read_file(path, role);
}

}  // namespace

std::string digest_of(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(bytes_of(bytes).data(), bytes.size(), reinterpret_cast<u8*>(digest.data()));
  return digest;
}

bool DataFiles::is_readable(const std::filesystem::path& path) {
  const bool readable = can_read(path);
  if (!readable) digests.try_emplace(path.string(), mark_of_unread(path));
  return readable;
}

std::string DataFiles::read(const std::filesystem::path& path, std::string_view role) {
  std::error_code ignored;
  // A pipe or a device has no content that a later run could compare, and may have no end.
  if (!is_readable(path) && is_other(path, ignored)) {
    throw Error("cannot read the " + std::string{role} + ' ' + path.string() + ": it is not a plain file");
  }
  std::string bytes = read_anywhere(path, role);
  digests[path.string()] = digest_of(bytes);
  return bytes;
}

std::string DataFiles::read_text(const std::filesystem::path& path, std::string_view role) {
  std::string text = read(path, role);
  require_text(text, path, role);
  return text;
}

bool DataFiles::are_unchanged() const {
  return std::ranges::all_of(digests, [](const auto& file) {
    return file.second ==
           (can_read(file.first) ? digest_of(read_anywhere(file.first, "data file")) : mark_of_unread(file.first));
  });
}

}  // namespace baleen
