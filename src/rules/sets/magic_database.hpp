#pragma once

#include <filesystem>
#include <memory>
#include <string>

struct magic_set;

namespace baleen {

// libmagic, which says what kind of file some bytes begin. One thread at a time may use it.
class MagicDatabase {
 public:
  // Throws Error.
  explicit MagicDatabase(const std::filesystem::path& path);

  // Such as "Zip archive data, at least v2.0 to extract".
  std::string describe(std::string_view bytes) const;

 private:
  std::unique_ptr<magic_set, void (*)(magic_set*)> handle_;
};

}  // namespace baleen
