#pragma once

#include <algorithm>
#include <chrono>

#include "base/staged_file.hpp"
#include "config/settings.hpp"
#include "engine/engine.hpp"
#include "hunt/alert_tally.hpp"
#include "hunt/evidence.hpp"
#include "hunt/progress_file.hpp"
#include "hunt/shard_journal.hpp"
#include "output/logs.hpp"
#include "rules/rule_set.hpp"

namespace baleen {

// All that a run over captures writes, and the means to go on with it later. Throws Error.
//
// Results depend on the packets alone, so a hunt is resumed by running it again and leaving out the entries that the
// logs already have. Captures that are on their own, and done, are not even read.
class Hunt final : public LogSink {
 public:
  // The captures no longer give the entries that the logs have, as when one could be read only in one of the runs. The
  // next hunt that is resumed starts over.
  struct Diverged {};

  // `recipe` stands for the rules and the settings. It is empty for a run that cannot be resumed.
  Hunt(const HuntSettings& hunt, const Settings& settings, CaptureList all, const RuleSet& rules,
       const std::string& recipe);

  // Where it was taken up, if it was.
  const std::optional<Checkpoint>& resumed() const { return resumed_; }
  // It was not asked to, though it could have been.
  bool passes_over_checkpoint() const { return passes_over_checkpoint_; }
  bool can_be_resumed() const { return progress_ && std::ranges::none_of(captures_.captures, &ListedCapture::is_pipe); }
  // Those that this run has to read.
  const CaptureList& captures() const { return captures_; }
  CaptureTimeline& timeline() { return timeline_; }
  const AlertTally& tally() const { return tally_; }
  u64 lost_lines() const { return logs_->lost_lines(); }

  void write(std::span<LogEntry> entries) override;
  void end_batch(const RunResult& so_far, u64 alerts);
  // Adds what earlier runs found to the faults and the cut captures. Gives the number of packets in the evidence.
  u64 finish(RunResult& result, u64 alerts, const std::function<StagedFiles()>& stage_sets);
  // After that, gives the files which keep what resuming cut from the logs and did not write again.
  std::vector<std::string> settle_cuts() const {
    return progress_ ? progress_->settle_cuts() : std::vector<std::string>{};
  }

 private:
  void write_marked(std::span<const LogEntry> entries);
  void keep_progress(const HuntSettings& hunt, const OutputSettings& output, const std::string& identity);
  std::vector<std::string> close(Checkpoint last, StagedFiles sets);
  [[noreturn]] void diverge() const;
  Checkpoint checkpoint_at(const RunResult& so_far, u64 alerts) const;

  CaptureList captures_;
  CaptureTimeline timeline_;
  bool skips_captures_;
  std::optional<ProgressFile> progress_;
  std::optional<Checkpoint> resumed_;
  Checkpoint skipped_;  // what this run does not do again
  bool passes_over_checkpoint_ = false;
  u64 entries_ = 0;
  u64 digest_ = 0;
  std::chrono::steady_clock::time_point next_checkpoint_;
  std::optional<u32> checkpoint_batches_;
  u64 batches_since_checkpoint_ = 0;
  std::optional<Logs> logs_;
  std::optional<ShardJournal> journal_;
  std::optional<Evidence> evidence_;
  AlertTally tally_;
  std::vector<LogEntry> logged_;
};

}  // namespace baleen
