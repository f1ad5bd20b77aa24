#include "hunt/hunt.hpp"

#include <fmt/core.h>

#include "base/sha256.hpp"
#include "exec/host_threads.hpp"

namespace baleen {
namespace {

using namespace std::chrono_literals;

// Nodes may have the captures under different folders.
std::string identity_of(const CaptureList& list, const std::string& recipe) {
  std::string text = recipe;
  for (const ListedCapture& capture : list.captures)
    text += fmt::format("\n{} {} {}", capture.path.filename().string(), capture.stored_size, capture.first_time_us);
  std::string digits;
  for (const u8 byte : sha256(bytes_of(text))) digits += fmt::format("{:02x}", byte);
  return digits;
}

// A checkpoint may already name captures that were being read ahead.
void add_new(const std::vector<std::string>& found, std::vector<std::string>& all) {
  const std::set<std::string> known{all.begin(), all.end()};
  std::ranges::copy_if(found, std::back_inserter(all), [&](const std::string& own) { return !known.contains(own); });
}

void for_each_log(OutputSettings& output, const std::function<void(LogFileSettings&)>& visit) {
  for (EveSettings& eve : output.eve) visit(eve.file);
  for (LogFileSettings& fast : output.fast) visit(fast);
}

}  // namespace

Hunt::Hunt(const HuntSettings& hunt, const Settings& settings, CaptureList all, const RuleSet& rules,
           const std::string& recipe)
    : captures_{std::move(all)},
      timeline_{hunt.is_independent},
      skips_captures_{hunt.is_independent && hunt.evidence.empty() && rules.changing_sets.empty()},
      checkpoint_batches_{hunt.checkpoint_batches} {
  std::vector<ListedCapture>& captures = captures_.captures;
  const auto pipe = std::ranges::find_if(captures, &ListedCapture::is_pipe);
  if (pipe != captures.end() && (hunt.resumes || !hunt.evidence.empty()))
    throw Error(fmt::format("{} has to read the capture {} again, which a pipe does not allow",
                            hunt.resumes ? "--resume" : "--evidence", pipe->name));
  if (hunt.is_independent && captures.size() > most_separate_captures)
    throw Error(fmt::format("--independent takes at most {} captures in one hunt", most_separate_captures));

  OutputSettings output = settings.output;
  for (EveSettings& eve : output.eve)
    eve.names_captures = eve.names_captures || captures.size() + captures_.faults.size() > 1;
  const std::string identity = identity_of(captures_, recipe);
  const Shard shard = hunt.shard.value_or(Shard{});
  if (!recipe.empty())
    keep_progress(hunt, output,
                  fmt::format("{} {}/{} {} {}", identity, shard.index, shard.count, hunt.shard.has_value(),
                              hunt.evidence.empty()));
  if (resumed_ && resumed_->is_finished) return;
  if (resumed_) for_each_log(output, [](LogFileSettings& log) { log.append = true; });
  if (resumed_ && skips_captures_ && resumed_->captures_done != 0) skipped_ = *resumed_;
  entries_ = skipped_.entries;
  digest_ = skipped_.digest;
  std::erase_if(captures, [&](const ListedCapture& own) {
    return own.ordinal < skipped_.captures_done || (hunt.is_independent && own.ordinal % shard.count != shard.index);
  });

  logs_.emplace(output, facts_of(rules), nullptr, &timeline_);
  if (hunt.shard)
    journal_.emplace(ShardJournal::Header{hunt, identity, settings.packet_alert_max}, output, facts_of(rules),
                     timeline_, resumed_.has_value());
  if (progress_ && !resumed_) progress_->save({});
  if (!hunt.evidence.empty())
    evidence_.emplace(hunt.evidence, settings.engine, settings.proto.of(AppProtocol::ftp).ports);
  next_checkpoint_ = std::chrono::steady_clock::now() + 200ms;
}

void Hunt::keep_progress(const HuntSettings& hunt, const OutputSettings& output, const std::string& identity) {
  std::vector<std::filesystem::path> logs;
  bool are_files = true;
  OutputSettings listed = output;
  for_each_log(listed, [&](const LogFileSettings& log) {
    std::error_code absent;
    const std::filesystem::path path = output.folder / log.path;
    if (path == "/dev/null") return;
    are_files =
        are_files && log.kind == LogFileSettings::Kind::regular && !log.is_standard_output() && !is_other(path, absent);
    logs.push_back(path);
  });
  if (hunt.shard) logs.push_back(output.folder / ShardJournal::name);
  if (!are_files && hunt.resumes)
    throw Error("--resume needs logs that are files, since nothing can be taken back from a pipe, a socket or Kafka");
  // Logs that lie elsewhere should not need a folder that can be written.
  const bool may_write = access(output.folder.c_str(), W_OK) == 0 || errno == ENOENT;
  if (!are_files || (!hunt.resumes && (logs.empty() || !may_write))) return;
  progress_.emplace(output.folder, identity, logs);
  if (!progress_->lock()) {
    if (hunt.resumes) throw Error("cannot resume: another run is still writing the logs in " + output.folder.string());
    return progress_.reset();
  }
  if (hunt.resumes) resumed_ = progress_->take_up();
  passes_over_checkpoint_ = !hunt.resumes && progress_->has_checkpoint();
  progress_->share_lock();
}

void Hunt::write(std::span<LogEntry> entries) {
  logs_->mark(entries);
  constexpr size_t entries_to_repay_a_thread = 4 * kib;
  run_on_cores(entries.size() / entries_to_repay_a_thread, 2,
               [&](size_t job) { job == 0 ? write_marked(entries) : tally_.add(entries); });
}

void Hunt::write_marked(std::span<const LogEntry> entries) {
  if (evidence_) evidence_->note(entries);
  std::span<const LogEntry> fresh = entries;
  for (const LogEntry& entry : entries) {
    const Event& event = *entry.event;
    digest_ = hash_word(hash_word(digest_, event.place.number), event.stamp.time_us + static_cast<u64>(event.kind));
    ++entries_;
    if (!resumed_ || entries_ > resumed_->entries) continue;
    fresh = fresh.subspan(1);
    if (entries_ == resumed_->entries && digest_ != resumed_->digest) diverge();
  }
  if (journal_) journal_->write(fresh);
  if (journal_ || evidence_) {
    logged_.clear();
    std::ranges::remove_copy_if(fresh, std::back_inserter(logged_), &LogEntry::is_candidate);
    fresh = logged_;
  }
  logs_->write_marked(fresh);
}

void Hunt::diverge() const {
  progress_->start_over();
  throw Diverged{};
}

void Hunt::end_batch(const RunResult& so_far, u64 alerts) {
  const auto now = std::chrono::steady_clock::now();
  const bool has_caught_up = !resumed_ || entries_ >= resumed_->entries;
  const bool is_due =
      checkpoint_batches_ ? ++batches_since_checkpoint_ >= *checkpoint_batches_ : now >= next_checkpoint_;
  if (!progress_ || !is_due || !has_caught_up || (skips_captures_ && so_far.captures_done == 0)) return;
  logs_->flush();
  progress_->save(checkpoint_at(so_far, alerts));
  batches_since_checkpoint_ = 0;
  // The run waits for the logs meanwhile, so this takes a fiftieth of its time at most.
  next_checkpoint_ =
      now + std::max<std::chrono::steady_clock::duration>(200ms, 50 * (std::chrono::steady_clock::now() - now));
}

Checkpoint Hunt::checkpoint_at(const RunResult& so_far, u64 alerts) const {
  Checkpoint checkpoint = skipped_;
  checkpoint.entries = entries_;
  checkpoint.digest = digest_;
  checkpoint.captures_done = skips_captures_ ? so_far.captures_done : 0;
  checkpoint.stats.counts += so_far.counts;
  checkpoint.stats.alerts += alerts;
  if (checkpoint.stats.first_time_us == 0 && !captures_.captures.empty())
    checkpoint.stats.first_time_us =
        so_far.first_time_us != 0 ? so_far.first_time_us : captures_.captures.front().first_time_us;
  if (so_far.last_time_us != 0) checkpoint.stats.last_time_us = so_far.last_time_us;
  add_new(so_far.faults, checkpoint.faults);
  add_new(so_far.cut_captures, checkpoint.cut_captures);
  return checkpoint;
}

u64 Hunt::finish(RunResult& result, u64 alerts, const std::function<StagedFiles()>& stage_sets) {
  if (resumed_ && entries_ < resumed_->entries) diverge();
  Checkpoint last = checkpoint_at(result, alerts);
  logs_->finish(last.stats);
  if (journal_) journal_->finish(last.stats, last.faults);
  const u64 packets = evidence_ ? evidence_->write(timeline_, last.faults) : 0;
  add_new(close(last, stage_sets()), last.faults);
  result.faults = last.faults;
  result.cut_captures = last.cut_captures;
  return packets;
}

// A hunt that is resumed has to start from the same sets, so none takes its place until all are written and the hunt is
// finished. Gives what kept any from it.
std::vector<std::string> Hunt::close(Checkpoint last, StagedFiles sets) {
  if (!can_be_resumed()) {
    sets.put_in_place();
  } else if (!sets.faults.empty()) {
    return sets.faults;
  }
  last.is_finished = true;
  for (const StagedFile& set : sets.files) {
    if (set.is_waiting()) last.renames.emplace_back(absolute(set.staged_path()), absolute(set.path()));
  }
  if (progress_) progress_->save(last);
  for (StagedFile& set : sets.files) set.release();
  last.faults = sets.faults;
  last.make_renames();
  return last.faults;
}

}  // namespace baleen
