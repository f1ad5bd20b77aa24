#include "output/file_store.hpp"

#include "base/error.hpp"
#include "base/staged_file.hpp"

namespace baleen {

bool FileStore::offer(const LogEntry& entry, bool is_requested) {
  if (entry.event->kind != Event::Kind::file || !(is_requested || stores_all_)) return false;
  const Details details = Details::unpack(entry.packed_details);
  if (!is_dialogue(entry.event->protocol)) exchange_.read(details);
  bool has_all = true;
  for (const SeenFile& file : files_of(entry, details, exchange_))
    has_all = (file.contents.empty() || write(file.contents)) && has_all;
  return has_all;
}

// A file gets its name only once it is all there, so one that has the name need not be written again.
bool FileStore::write(Bytes contents) try {
  const std::string name = file_digest("sha256", contents);
  const std::filesystem::path path = folder_ / name.substr(0, 2) / name;
  std::error_code fault;
  if (exists(path, fault)) return true;
  for (const std::filesystem::path& folder : {path.parent_path(), folder_ / "tmp"}) {
    create_directories(folder, fault);
    if (fault) throw Error("cannot write to the file store " + folder_.string() + ": " + fault.message());
  }
  StagedFile{path, text_of(contents), folder_ / "tmp"}.put_in_place();
  return true;
} catch (const Error& error) {
  if (!warning_.is_possible()) throw;
  warning_.give(error.what());
  ++lost_files_;
  return false;
}

}  // namespace baleen
