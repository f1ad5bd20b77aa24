#include "base/staged_file.hpp"

#include <fmt/core.h>

#include <fstream>
#include <random>
#include <utility>

#include "base/error.hpp"

namespace baleen {

StagedFile::StagedFile(std::filesystem::path path, std::string_view bytes, const std::filesystem::path& folder)
    : path_{std::move(path)},
      staged_path_{fmt::format("{}.{:x}", (folder.empty() ? path_ : folder / path_.filename()).string(),
                               std::random_device{}())} {
  std::ofstream file{staged_path_, std::ios::binary};
  if (file << bytes) file.close();
  if (!file) fail(errno);
}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : path_{std::move(other.path_)}, staged_path_{std::exchange(other.staged_path_, {})} {}

StagedFile::~StagedFile() { discard(); }

void StagedFile::put_in_place() {
  if (std::rename(staged_path_.c_str(), path_.c_str()) != 0) fail(errno);
  staged_path_.clear();
}

void StagedFile::discard() noexcept {
  if (std::error_code absent; !staged_path_.empty()) remove(staged_path_, absent);
  staged_path_.clear();
}

void StagedFile::fail(int cause) {
  discard();
  throw Error(fmt::format("cannot write to {}: {}", path_.string(), std::generic_category().message(cause)));
}

void StagedFiles::add(const std::filesystem::path& path, std::string_view bytes) try {
  files.emplace_back(path, bytes);
} catch (const Error& error) {
  faults.emplace_back(error.what());
}

void StagedFiles::put_in_place() {
  for (StagedFile& file : std::exchange(files, {})) {
    try {
      file.put_in_place();
    } catch (const Error& error) {
      faults.emplace_back(error.what());
    }
  }
}

}  // namespace baleen
