#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace baleen {

// A file's next bytes, which lie under another name until they are put in place. So a reader sees the old bytes or all
// of the new. The file keeps its mode and owner, and a link stays one. A device or a pipe is written at once.
// Throws Error.
class StagedFile {
 public:
  // They wait beside the file, or else in `folder`, which has to be on its file system.
  StagedFile(std::filesystem::path path, std::string_view bytes, const std::filesystem::path& folder = {});
  StagedFile(StagedFile&& other) noexcept;
  ~StagedFile();

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& staged_path() const { return staged_path_; }
  bool is_waiting() const { return !staged_path_.empty(); }
  void put_in_place();
  // Leaves the renaming to the caller.
  void release() { staged_path_.clear(); }

 private:
  void discard() noexcept;
  [[noreturn]] void fail(int cause);

  std::filesystem::path path_;
  std::filesystem::path staged_path_;  // empty once there is no such file
};

inline void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  StagedFile{path, bytes}.put_in_place();
}

// One that fails does not keep the others back.
struct StagedFiles {
  std::vector<StagedFile> files;
  std::vector<std::string> faults;

  void add(const std::filesystem::path& path, std::string_view bytes);
  void put_in_place();
};

}  // namespace baleen
