#include "output/logs.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "exec/host_threads.hpp"
#include "output/fast_alert.hpp"

namespace baleen {

Logs::Logs(const OutputSettings& settings, const RuleFacts& rules, LogFile::Warn warn, const CaptureTimeline* timeline)
    : threads_{usable_cores()}, fast_texts_(threads_) {
  for (const EveSettings& eve : settings.eve)
    eve_.push_back({eve, {settings.folder, eve.file, warn}, {threads_, EveFormat{eve, rules, timeline}}});
  for (const LogFileSettings& fast : settings.fast) fast_.emplace_back(settings.folder, fast, warn);
  for (EveLog& eve : eve_) files_.push_back(&eve.file);
  for (LogFile& file : fast_) files_.push_back(&file);
  if (settings.file_store) file_store_.emplace(settings.folder, *settings.file_store, warn);
}

// A part is large enough to repay a thread, and small enough to stay in its core's cache.
template <class Format>
void Logs::write_in_parts(std::span<const LogEntry> entries, LogFile& file, const Format& format) {
  const size_t size = std::clamp<size_t>(entries.size() / threads_ + 1, 256, 1024);
  writer_.add(file, round_up(entries.size(), size) / size, threads_, [&](size_t thread, size_t part) {
    return format(thread, entries.subspan(part * size, std::min(size, entries.size() - part * size)));
  });
}

void Logs::write(std::span<LogEntry> entries) {
  mark(entries);
  write_marked(entries);
}

void Logs::mark(std::span<LogEntry> entries) {
  ranged_files_.mark(entries);
  for (LogEntry& entry : entries) entry.stores_files = file_store_ && file_store_->offer(entry, entry.stores_files);
}

void Logs::write_marked(std::span<const LogEntry> entries) {
  for (EveLog& eve : eve_) {
    write_in_parts(entries, eve.file,
                   [&](size_t thread, std::span<const LogEntry> part) { return eve.formats[thread].lines(part); });
  }
  if (fast_.empty()) return;
  std::vector<LogEntry> alerts;
  std::ranges::copy_if(entries, std::back_inserter(alerts),
                       [](const LogEntry& entry) { return entry.rule != nullptr; });
  for (LogFile& file : fast_) {
    write_in_parts(alerts, file, [&](size_t thread, std::span<const LogEntry> part) -> std::string_view {
      std::string text = std::move(fast_texts_[thread]);  // neighbours share a line of the cache
      text.clear();
      for (const LogEntry& alert : part) append_fast_alert(alert, text);
      return fast_texts_[thread] = std::move(text);
    });
  }
}

void Logs::use_rules(const RuleSet& rules) {
  for (EveLog& eve : eve_) eve.formats.assign(threads_, EveFormat{eve.settings, facts_of(rules)});
}

void Logs::write_stats(const RunStats& stats) {
  for (EveLog& eve : eve_) {
    if (!eve.settings.stats) continue;
    const std::string line = eve_stats_line(eve.settings, stats);
    writer_.add(eve.file, 1, 1, [&](size_t /*thread*/, size_t /*part*/) -> std::string_view { return line; });
  }
}

void Logs::finish(const RunStats& stats) {
  write_stats(stats);
  writer_.flush();
  for (LogFile* file : files_) file->finish();
}

void Logs::reopen() {
  writer_.flush();
  std::string faults;
  for (LogFile* file : files_) {
    try {
      file->reopen();
    } catch (const Error& error) {
      faults.append(faults.empty() ? "" : "; ").append(error.what());
    }
  }
  if (!faults.empty()) throw Error(faults);
}

u64 Logs::lost_lines() const {
  u64 lines = 0;
  for (const LogFile* file : files_) lines += file->lost_lines();
  return lines;
}

}  // namespace baleen
