#include "base/staged_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <random>
#include <utility>

#include "base/error.hpp"

namespace baleen {
namespace {

// Which need not be there yet.
std::filesystem::path target_of(std::filesystem::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;  // writing names the cause
  for (int links = 0; links < most_links && is_symlink(path, ignored); ++links)
    path = path.parent_path() / read_symlink(path, ignored);
  return path;
}

// Only root may give a file away, but any member may give it to the group.
void copy_access(const std::filesystem::path& from, const std::filesystem::path& to) {
  struct stat old{};
  if (stat(from.c_str(), &old) != 0 || !S_ISREG(old.st_mode)) return;
  if (chown(to.c_str(), old.st_uid, old.st_gid) != 0) std::ignore = chown(to.c_str(), -1, old.st_gid);
  chmod(to.c_str(), old.st_mode);
}

}  // namespace

StagedFile::StagedFile(std::filesystem::path path, std::string_view bytes, const std::filesystem::path& folder)
    : path_{std::move(path)} {
  if (std::error_code absent; !is_other(path_, absent)) {
    path_ = target_of(path_);
    staged_path_ =
        fmt::format("{}.{:x}", (folder.empty() ? path_ : folder / path_.filename()).string(), std::random_device{}());
  }
  std::ofstream file{is_waiting() ? staged_path_ : path_, std::ios::binary};
  if (file) copy_access(path_, staged_path_);
  if (file << bytes) file.close();
  if (!file) fail(errno);
}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : path_{std::move(other.path_)}, staged_path_{std::exchange(other.staged_path_, {})} {}

StagedFile::~StagedFile() { discard(); }

void StagedFile::put_in_place() {
  if (is_waiting() && std::rename(staged_path_.c_str(), path_.c_str()) != 0) fail(errno);
  staged_path_.clear();
}

void StagedFile::discard() noexcept {
  if (std::error_code absent; is_waiting()) remove(staged_path_, absent);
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
