#pragma once

#include "output/eve/format.hpp"
#include "output/eve/ranged_files.hpp"
#include "output/eve/stats.hpp"
#include "output/file_store.hpp"
#include "output/log_writer.hpp"

namespace baleen {

// All the log files of a run.
class Logs final : public LogSink {
 public:
  Logs(const OutputSettings& settings, const RuleFacts& rules, LogFile::Warn warn = nullptr,
       const CaptureTimeline* timeline = nullptr);

  void write(std::span<LogEntry> entries) override;
  // Its two halves. The first follows and stores files, and has to see all entries.
  void mark(std::span<LogEntry> entries);
  void write_marked(std::span<const LogEntry> entries);
  // Returns when all is written.
  void flush() { writer_.flush(); }
  void use_rules(const RuleSet& rules) override;
  void write_stats(const RunStats& stats);
  // Adds the closing statistics, and returns when all is written.
  void finish(const RunStats& stats);

  // These are as for a LogFile. A log that cannot be opened again does not keep the others from it.
  void reopen();
  u64 lost_lines() const;
  u64 lost_files() const { return file_store_ ? file_store_->lost_files() : 0; }

 private:
  struct EveLog {
    EveSettings settings;
    LogFile file;
    std::vector<EveFormat> formats;  // one for each thread
  };

  template <class Format>
  void write_in_parts(std::span<const LogEntry> entries, LogFile& file, const Format& format);

  size_t threads_;
  eve::RangedFiles ranged_files_;
  std::optional<FileStore> file_store_;
  std::vector<EveLog> eve_;
  std::vector<LogFile> fast_;
  std::vector<LogFile*> files_;
  std::vector<std::string> fast_texts_;  // one for each thread
  LogWriter writer_;
};

}  // namespace baleen
