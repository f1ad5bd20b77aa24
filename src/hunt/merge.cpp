#include "hunt/merge.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>
#include <unordered_set>

#include "hunt/shard_journal.hpp"
#include "hunt/stored_json.hpp"
#include "modules/detect/thresholds.hpp"
#include "output/eve/stats.hpp"

namespace baleen {
namespace {

using Json = nlohmann::json;
using Path = std::filesystem::path;

struct JournalReader {
  Path path;
  std::ifstream in{path};
  Json header;
  Json line;               // the next entry, or at the end the trailer
  std::vector<u64> place;  // of the entry; empty at the end

  void open() {
    checked(in ? 0 : -1, "read " + path.string() + ", which a run with --shard leaves");
    header = read_line();
    if (header.at("version") != ShardJournal::version) throw Error(path.string() + " is of a later release of Baleen");
    advance();
  }

  void advance() {
    line = read_line();
    place = line.contains("stats") ? std::vector<u64>{} : line.at("at").get<std::vector<u64>>();
  }

  Json read_line() {
    std::string text;
    if (!std::getline(in, text) || in.eof())
      throw Error("the shard in " + path.parent_path().string() + " has not finished; run it again with --resume");
    Json value = Json::parse(text, nullptr, false);
    if (!value.is_object()) throw Error(path.string() + " is damaged");
    return value;
  }
};

void check_that_all_are_there(const std::vector<JournalReader>& shards) {
  const Json& first = shards.front().header;
  std::set<u32> seen;
  for (const JournalReader& shard : shards) {
    const std::string folder = shard.path.parent_path().string();
    if (shard.header.at("identity") != first.at("identity") || shard.header.at("shards") != first.at("shards")) {
      throw Error(
          fmt::format("{} and {} are not of one hunt: their captures, rules, settings or numbers of shards differ",
                      shards.front().path.parent_path().string(), folder));
    }
    if (!seen.insert(shard.header.at("shard").get<u32>()).second)
      throw Error(
          fmt::format("shard {} is given twice, the second time as {}", shard.header.at("shard").get<u32>(), folder));
  }
  for (u32 index = 0, count = first.at("shards"); index < count; ++index) {
    if (!seen.contains(index)) throw Error(fmt::format("shard {}/{} is missing", index, count));
  }
}

// Settles which of the matches of all shards are alerts.
class AlertCount {
 public:
  explicit AlertCount(u32 packet_alert_max) : most_{packet_alert_max} {}

  u64 overflow() const { return overflow_; }

  bool admits(const JournalReader& shard) {
    const std::array<u64, 9> facts = shard.line.at("match");
    RuleInfo rule{static_cast<u32>(facts[0]), static_cast<u32>(facts[1])};
    for (const Json& own : shard.line.at("thresholds")) {
      rule.thresholds.push_back({named<Threshold::Kind>(ShardJournal::threshold_kinds, own.at(0)),
                                 named<Threshold::Track>(ShardJournal::threshold_tracks, own.at(1)),
                                 std::max(own.at(2).get<u32>(), 1U), own.at(3), own.at(4)});
    }
    Event event{.stamp = {facts[2]}, .ends = {{facts[5], facts[6]}, {facts[7], facts[8]}}, .totals = {facts[3]}};
    event.ends.ip_version = static_cast<u8>(facts[4]);
    if (thresholds_.apply(rule, event) != Thresholds::Verdict::alert) return false;
    if (std::exchange(place_, shard.place) != shard.place) at_place_ = 0;
    overflow_ += at_place_ >= most_ ? 1 : 0;
    alerted_flows_.insert(event.totals.first_packet);
    return at_place_++ < most_;
  }

  // A flow's record has its shard's opinion. Text from the wire cannot look like this, since its quotes are escaped.
  void correct_flow_record(Json& line) {
    constexpr std::string_view key = R"("alerted":)";
    const bool alerted = alerted_flows_.erase(line.at("flow").get<u64>()) != 0;
    for (Json& own : line.at("texts")) {
      auto& text = own.get_ref<std::string&>();
      const size_t at = text.find(std::string{key} + (alerted ? "false" : "true"));
      if (at != std::string::npos) text.replace(at + key.size(), alerted ? 5 : 4, alerted ? "true" : "false");
    }
  }

 private:
  template <class Enum>
  static Enum named(std::span<const char* const> names, const std::string& name) {
    return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
  }

  u32 most_;
  Thresholds thresholds_{{}};
  std::vector<u64> place_;
  u32 at_place_ = 0;
  u64 overflow_ = 0;
  std::unordered_set<u64> alerted_flows_;
};

// They get their names only once all are whole.
class MergedLogs {
 public:
  MergedLogs(const Json& logs, const Path& folder) : logs_{logs} {
    std::error_code error;
    if (create_directories(folder, error); error)
      throw Error("cannot make the log folder " + folder.string() + ": " + error.message());
    for (const Json& log : logs) {
      paths_.push_back(folder / Path{log.at("name").get<std::string>()}.filename());
      if (exists(paths_.back(), error) && !is_empty(paths_.back(), error))
        throw Error(paths_.back().string() + " is there already; remove it, or merge into another folder");
    }
    for (const Path& path : paths_)
      checked(files_.try_emplace(path, unfinished(path)).first->second ? 0 : -1, "write " + path.string());
  }
  ~MergedLogs() {
    for (std::error_code absent; const Path& path : paths_) remove(unfinished(path), absent);
  }
  MergedLogs(const MergedLogs&) = delete;
  MergedLogs& operator=(const MergedLogs&) = delete;

  void add(const Json& texts) {
    for (size_t i = 0; i < paths_.size(); ++i) files_.at(paths_[i]) << texts.at(i).get_ref<const std::string&>();
  }

  void finish(const RunStats& stats) {
    for (size_t i = 0; i < paths_.size(); ++i) {
      EveSettings eve;
      eve.sensor_name = logs_.at(i).value("host", "");
      if (logs_.at(i).value("stats", false)) files_.at(paths_[i]) << eve_stats_line(eve, stats);
    }
    for (auto& [path, file] : files_) {
      file.close();
      checked(file ? 0 : -1, "write " + path.string());
    }
    for (const auto& [path, file] : files_)
      checked(rename(unfinished(path).c_str(), path.c_str()), "write " + path.string());
  }

 private:
  static Path unfinished(const Path& path) { return path.string() + ".unfinished"; }

  const Json& logs_;
  std::vector<Path> paths_;
  std::map<Path, std::ofstream> files_;
};

RunStats sum_of(const std::vector<JournalReader>& shards, std::set<std::string>& faults) {
  RunStats sum{.first_time_us = max_u64};
  for (const JournalReader& shard : shards) {
    const RunStats own = read_stats(shard.line.at("stats"));
    sum.counts += own.counts;
    if (own.first_time_us != 0) sum.first_time_us = std::min(sum.first_time_us, own.first_time_us);
    sum.last_time_us = std::max(sum.last_time_us, own.last_time_us);
    for (const Json& fault : shard.line.at("faults")) faults.insert(fault.get<std::string>());
  }
  return sum;
}

}  // namespace

MergeResult merge_shards(const std::vector<Path>& folders, const Path& target) try {
  std::vector<JournalReader> shards;
  for (const Path& folder : folders) shards.emplace_back(JournalReader{folder / ShardJournal::name}).open();
  check_that_all_are_there(shards);
  const Json& header = shards.front().header;
  MergedLogs logs{header.at("logs"), target};
  AlertCount count{header.at("packet_alert_max")};

  MergeResult result;
  bool counted = false;
  const auto by_place = [](const JournalReader* a, const JournalReader* b) { return a->place < b->place; };
  std::multiset<JournalReader*, decltype(by_place)> waiting;
  for (JournalReader& shard : shards) {
    if (!shard.place.empty()) waiting.insert(&shard);
  }
  while (!waiting.empty()) {
    JournalReader& next = *waiting.extract(waiting.begin()).value();
    const bool is_match = next.line.contains("match");
    counted = counted || is_match;
    if (next.line.contains("flow")) count.correct_flow_record(next.line);
    if (!is_match || count.admits(next)) {
      logs.add(next.line.at("texts"));
      result.alerts += next.line.contains("is_alert") ? 1 : 0;
    }
    next.advance();
    if (!next.place.empty()) waiting.insert(&next);
  }

  std::set<std::string> faults;
  RunStats stats = sum_of(shards, faults);
  stats.alerts = result.alerts;
  if (counted) stats.counts[Counter::alert_overflow] = count.overflow();
  logs.finish(stats);
  result.faults.assign(faults.begin(), faults.end());
  return result;
} catch (const Json::exception& error) {
  throw Error(std::string{"the file "} + ShardJournal::name + " of a shard is damaged: " + error.what());
}

}  // namespace baleen
