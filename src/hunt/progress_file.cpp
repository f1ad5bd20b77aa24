#include "hunt/progress_file.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <fstream>

#include "base/staged_file.hpp"
#include "hunt/stored_json.hpp"

namespace baleen {
namespace {

constexpr u32 progress_version = 1;

}  // namespace

void Checkpoint::make_renames() const {
  for (const auto& [from, to] : renames) {
    if (std::error_code absent; std::filesystem::exists(from, absent))
      checked(rename(from.c_str(), to.c_str()), "write to " + to);
  }
}

// A network file system locks only what is open for writing. Any other failure is met when the logs are opened.
bool ProgressFile::lock() {
  std::error_code failure;
  create_directories(path_.parent_path(), failure);
  if (!logs_.empty()) lock_ = Descriptor{open(logs_.front().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)};
  return flock(*lock_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool ProgressFile::has_checkpoint() const {
  const nlohmann::json stored = nlohmann::json::parse(std::ifstream{path_}, nullptr, false);
  const auto has = [&](const char* key, const nlohmann::json& value) {
    return stored.contains(key) && stored.at(key) == value;
  };
  return has("identity", identity_) && has("is_finished", false);
}

std::optional<Checkpoint> ProgressFile::take_up() try {
  std::ifstream in{path_};
  if (!in && errno == ENOENT) return std::nullopt;
  checked(in ? 0 : -1, "read " + path_.string());
  const nlohmann::json stored = nlohmann::json::parse(in);
  if (stored.at("version") != progress_version || stored.at("identity") != identity_) {
    throw Error(
        "cannot resume: the hunt in " + path_.parent_path().string() +
        " had other captures, rules or settings, or another release of Baleen; give the same, or another folder");
  }
  starts_ = stored.at("starts").get<std::vector<u64>>();
  std::vector<u64> sizes = stored.at("sizes");
  Checkpoint checkpoint{stored.at("entries"),       stored.at("digest"),
                        stored.at("captures_done"), read_stats(stored.at("stats")),
                        stored.at("faults"),        stored.at("cut_captures"),
                        stored.at("is_finished"),   stored.value("renames", decltype(Checkpoint::renames){})};
  const std::vector<u64> now = log_sizes();
  // A machine that lost power may not have stored all that was written.
  if (!std::ranges::equal(sizes, now, std::less_equal{})) {
    checkpoint = {};
    sizes = *starts_;
  }
  for (size_t i = 0; i < logs_.size() && !checkpoint.is_finished; ++i) {
    starts_->at(i) = std::min(starts_->at(i), now[i]);
    if (now[i] > sizes.at(i))
      checked(truncate(logs_[i].c_str(), static_cast<off_t>(sizes[i])), "cut " + logs_[i].string());
  }
  checkpoint.make_renames();
  return checkpoint;
} catch (const nlohmann::json::exception&) {
  throw Error("cannot resume: " + path_.string() + " is damaged; to start over, remove it and the logs");
}

void ProgressFile::save(const Checkpoint& checkpoint) {
  const std::vector<u64> sizes = log_sizes();
  if (!starts_) starts_ = sizes;
  write(checkpoint, sizes);
}

void ProgressFile::write(const Checkpoint& checkpoint, const std::vector<u64>& sizes) const {
  replace_file(path_, stored_line({{"version", progress_version},
                                   {"identity", identity_},
                                   {"starts", *starts_},
                                   {"sizes", sizes},
                                   {"entries", checkpoint.entries},
                                   {"digest", checkpoint.digest},
                                   {"captures_done", checkpoint.captures_done},
                                   {"stats", stored_stats(checkpoint.stats)},
                                   {"faults", checkpoint.faults},
                                   {"cut_captures", checkpoint.cut_captures},
                                   {"is_finished", checkpoint.is_finished},
                                   {"renames", checkpoint.renames}}));
}

std::vector<u64> ProgressFile::log_sizes() const {
  std::vector<u64> sizes;
  for (const std::filesystem::path& log : logs_) {
    std::error_code absent;
    const u64 size = file_size(log, absent);
    sizes.push_back(absent ? 0 : size);
  }
  return sizes;
}

}  // namespace baleen
