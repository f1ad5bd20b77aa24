#include "hunt/progress_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <fstream>

#include "base/staged_file.hpp"
#include "hunt/stored_json.hpp"

namespace baleen {
namespace {

constexpr u32 progress_version = 1;

std::optional<u64> size_of(const std::filesystem::path& log) {
  std::error_code absent;
  const u64 size = file_size(log, absent);
  return absent ? std::nullopt : std::optional{size};
}

}  // namespace

void Checkpoint::make_renames() {
  for (const auto& [from, to] : renames) {
    std::error_code fault;
    std::filesystem::rename(from, to, fault);
    if (std::error_code absent; fault && std::filesystem::exists(from, absent))
      faults.push_back(fmt::format("cannot write to {}: {}; the set is kept as {}", to, fault.message(), from));
  }
}

// A network file system locks only what is open for writing. Any other failure is met when the logs are opened.
bool ProgressFile::lock() {
  std::error_code failure;
  create_directories(path_.parent_path(), failure);
  const int flags = O_RDWR | O_CLOEXEC | (exists(path_, failure) ? 0 : O_CREAT);  // one that was moved stays away
  if (!logs_.empty()) lock_ = Descriptor{open(logs_.front().c_str(), flags, 0666)};
  return flock(*lock_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void ProgressFile::share_lock() const { flock(*lock_, LOCK_SH | LOCK_NB); }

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
  if (has_lost_text(sizes, checkpoint.is_finished)) {
    if (!checkpoint.renames.empty()) {
      throw Error("cannot resume: the hunt in " + path_.parent_path().string() +
                  " had finished, and a log has become shorter since; it cannot be written anew, as the hunt has "
                  "changed its datasets");
    }
    checkpoint = {};
    sizes = *starts_;
  }
  for (size_t i = 0; i < logs_.size() && !checkpoint.is_finished; ++i) {
    const u64 size = size_of(logs_[i]).value_or(0);
    starts_->at(i) = std::min(starts_->at(i), size);
    if (size > sizes.at(i)) cuts_.emplace_back(logs_[i], sizes[i]);
  }
  checkpoint.make_renames();
  return checkpoint;
} catch (const nlohmann::json::exception&) {
  throw Error("cannot resume: " + path_.string() + " is damaged; to start over, remove it and the logs");
}

// A machine that lost power may not have stored all that was written. A finished hunt's log may be moved away.
bool ProgressFile::has_lost_text(const std::vector<u64>& sizes, bool is_finished) const {
  const auto is_whole = [&](const std::filesystem::path& log, u64 size) {
    return size_of(log).value_or(is_finished ? size : 0) >= size;
  };
  return !std::ranges::equal(logs_, sizes, is_whole);
}

std::vector<std::string> ProgressFile::settle_cuts() const {
  std::vector<std::string> places;
  for (const CutTail& cut : cuts_) {
    if (!cut.forget_if_rewritten()) places.push_back(cut.place());
  }
  return places;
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
  std::vector<u64> sizes(logs_.size());
  std::ranges::transform(logs_, sizes.begin(), [](const auto& log) { return size_of(log).value_or(0); });
  return sizes;
}

}  // namespace baleen
