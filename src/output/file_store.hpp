#pragma once

#include "output/output_settings.hpp"
#include "output/rare_warning.hpp"
#include "output/seen_files.hpp"

namespace baleen {

// Keeps each file under its SHA-256, in a folder named for the first two digits of that.
class FileStore {
 public:
  // Given a way to warn, it counts the files that it cannot write. Otherwise it throws Error.
  FileStore(const std::filesystem::path& log_folder, const FileStoreSettings& settings,
            RareWarning::Warn warn = nullptr)
      : folder_{log_folder / settings.folder}, stores_all_{settings.stores_all}, warning_{warn} {}

  // Stores the files of a record if a rule or the settings ask for them, and says whether it did.
  bool offer(const LogEntry& entry, bool is_requested);
  u64 lost_files() const { return lost_files_; }

 private:
  bool write(Bytes contents);

  std::filesystem::path folder_;
  bool stores_all_;
  RareWarning warning_;
  u64 lost_files_ = 0;
  eve::HttpExchange exchange_;
};

}  // namespace baleen
