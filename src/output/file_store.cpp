#include "output/file_store.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "base/error.hpp"

namespace baleen {

bool FileStore::offer(const LogEntry& entry, bool is_requested) {
  if (entry.event->kind != Event::Kind::file || !(is_requested || stores_all_)) return false;
  const Details details = Details::unpack(entry.packed_details);
  if (!is_dialogue(entry.event->protocol)) exchange_.read(details);
  for (const SeenFile& file : files_of(entry, details, exchange_)) {
    if (!file.contents.empty()) write(file.contents);
  }
  return true;
}

// A file gets its name only once it is all there, so one that has the name need not be written again.
void FileStore::write(Bytes contents) const try {
  namespace fs = std::filesystem;
  const std::string name = file_digest("sha256", contents);
  const fs::path path = folder_ / name.substr(0, 2) / name;
  if (fs::exists(path)) return;
  const fs::path unfinished = folder_ / "tmp" / fmt::format("file.{}", getpid());
  fs::create_directories(path.parent_path());
  fs::create_directories(unfinished.parent_path());
  std::ofstream file{unfinished, std::ios::binary};
  file << text_of(contents);
  file.close();
  if (!file) throw std::system_error{errno, std::generic_category()};
  fs::rename(unfinished, path);
} catch (const std::system_error& error) {
  throw Error(fmt::format("cannot write to the file store {}: {}", folder_.string(), error.code().message()));
}

}  // namespace baleen
