#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "output/cut_record.hpp"
#include "output/run_stats.hpp"

namespace baleen {

// A point up to which a hunt's logs are whole.
struct Checkpoint {
  u64 entries = 0;        // that the logs have had
  u64 digest = 0;         // of those
  u32 captures_done = 0;  // those below this ordinal need not be read again
  RunStats stats;         // of those captures
  std::vector<std::string> faults;
  std::vector<std::string> cut_captures;
  bool is_finished = false;
  std::vector<std::pair<std::string, std::string>> renames;  // that follow its being finished

  // Those that are left. One that fails adds a fault, and does not keep the others back.
  void make_renames();
};

// Keeps a hunt's latest checkpoint in its log folder, with the size of each log at that point. Throws Error.
class ProgressFile {
 public:
  static constexpr const char* name = ".baleen-progress.json";

  // `identity` tells hunts apart that would give other logs.
  ProgressFile(const std::filesystem::path& folder, std::string identity, std::vector<std::filesystem::path> logs)
      : path_{folder / name}, identity_{std::move(identity)}, logs_{std::move(logs)} {}

  // False if another process has these logs.
  bool lock();
  // Lets them be opened, which takes a shared lock.
  void share_lock() const;
  // Of this same hunt, and not finished.
  bool has_checkpoint() const;
  // Makes the start the checkpoint.
  void start_over() const { write({}, *starts_); }
  // Cuts the logs back to the checkpoint, makes any renames that are left, and gives it. Nothing if no hunt was begun
  // here.
  std::optional<Checkpoint> take_up();
  // The logs have to be flushed. The first call also notes where this hunt's part of them starts.
  void save(const Checkpoint& checkpoint);
  // For when the logs are whole. Gives the files that keep what was cut from them and has not been written again.
  std::vector<std::string> settle_cuts() const;

 private:
  bool has_lost_text(const std::vector<u64>& sizes, bool is_finished) const;
  std::vector<u64> log_sizes() const;
  void write(const Checkpoint& checkpoint, const std::vector<u64>& sizes) const;

  std::filesystem::path path_;
  std::string identity_;
  std::vector<std::filesystem::path> logs_;
  std::optional<std::vector<u64>> starts_;
  std::vector<CutTail> cuts_;
  Descriptor lock_;
};

}  // namespace baleen
