#include "output/logs.hpp"

#include <algorithm>

#include "exec/host_threads.hpp"
#include "output/fast_alert.hpp"

namespace baleen {

Logs::Logs(const OutputSettings& settings, const RuleFacts& rules) : threads_{usable_cores()}, fast_texts_(threads_) {
  for (const EveSettings& eve : settings.eve)
    eve_.push_back({eve, {settings.folder, eve.file}, {threads_, EveFormat{eve, rules}}});
  for (const LogFileSettings& fast : settings.fast) fast_.emplace_back(settings.folder, fast);
  if (settings.file_store) file_store_.emplace(settings.folder, *settings.file_store);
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
  ranged_files_.mark(entries);
  for (LogEntry& entry : entries) entry.stores_files = file_store_ && file_store_->offer(entry, entry.stores_files);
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
      fast_texts_[thread].clear();
      for (const LogEntry& alert : part) append_fast_alert(alert, fast_texts_[thread]);
      return fast_texts_[thread];
    });
  }
}

size_t Logs::finish(const RunStats& stats) {
  writer_.flush();
  for (EveLog& eve : eve_) {
    if (eve.settings.stats) eve.file.write(eve_stats_line(eve.settings, stats));
  }
  size_t oversized = 0;
  for (const EveLog& eve : eve_) oversized += eve.file.oversized_lines();
  for (const LogFile& file : fast_) oversized += file.oversized_lines();
  return oversized;
}

}  // namespace baleen
