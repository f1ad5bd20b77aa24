#include "rules/sets/magic_database.hpp"

#include <fmt/core.h>
#include <magic.h>

#include "base/error.hpp"

namespace baleen {

MagicDatabase::MagicDatabase(const std::filesystem::path& path) : handle_{magic_open(MAGIC_NONE), magic_close} {
  if (!handle_ || magic_load(handle_.get(), path.c_str()) != 0)
    throw Error(fmt::format("libmagic cannot load the database {}; magic-file names another", path.string()));
}

std::string MagicDatabase::describe(std::string_view bytes) const {
  const char* description = magic_buffer(handle_.get(), bytes.data(), bytes.size());
  return description == nullptr ? "" : description;
}

}  // namespace baleen
