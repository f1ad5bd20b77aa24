#pragma once

#include "output/output_settings.hpp"
#include "output/seen_files.hpp"

namespace baleen {

// Keeps each file under its SHA-256, in a folder named for the first two digits of that.
class FileStore {
 public:
  FileStore(const std::filesystem::path& log_folder, const FileStoreSettings& settings)
      : folder_{log_folder / settings.folder}, stores_all_{settings.stores_all} {}

  // Stores the files of a record if a rule or the settings ask for them, and says whether it did. Throws Error.
  bool offer(const LogEntry& entry, bool is_requested);

 private:
  void write(Bytes contents) const;

  std::filesystem::path folder_;
  bool stores_all_;
  eve::HttpExchange exchange_;
};

}  // namespace baleen
