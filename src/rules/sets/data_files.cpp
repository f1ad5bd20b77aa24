#include "rules/sets/data_files.hpp"

#include <openssl/sha.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/span.hpp"
#include "rules/text_file.hpp"

namespace baleen {
namespace {

bool can_read(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && access(path.c_str(), R_OK) == 0;
}

}  // namespace

std::string digest_of(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(bytes_of(bytes).data(), bytes.size(), reinterpret_cast<u8*>(digest.data()));
  return digest;
}

bool DataFiles::is_readable(const std::filesystem::path& path) {
  const bool readable = can_read(path);
  if (!readable) digests.try_emplace(path.string());
  return readable;
}

std::string DataFiles::read(const std::filesystem::path& path, std::string_view role) {
  std::error_code ignored;
  // A pipe or a device has no content that a later run could compare, and may have no end.
  if (!is_readable(path) && is_other(path, ignored)) {
    throw Error("cannot read the " + std::string{role} + ' ' + path.string() + ": it is not a plain file");
  }
  std::string bytes = read_file(path, role);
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
    return file.second == (can_read(file.first) ? digest_of(read_file(file.first, "data file")) : "");
  });
}

}  // namespace baleen
