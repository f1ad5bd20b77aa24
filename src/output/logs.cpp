#include "output/logs.hpp"

#include <algorithm>
#include <future>

#include "exec/host_threads.hpp"
#include "output/fast_alert.hpp"

namespace baleen {
namespace {

// Formats the entries in parts, on a thread each if there are enough to repay that, and writes the parts in order.
// A thread starts on its next part once its last is written, which bounds the text in memory.
template <class Format>
void write_in_parts(std::span<const LogEntry> entries, size_t threads, LogFile& file, const Format& format) {
  const size_t size = std::clamp<size_t>(entries.size() / threads + 1, 128, 4096);
  const size_t count = round_up(entries.size(), size) / size;
  std::vector<std::future<std::string_view>> texts(threads);
  const auto start = [&](size_t part) {
    const auto own = entries.subspan(part * size, std::min(size, entries.size() - part * size));
    texts[part % threads] =
        std::async(part == 0 ? std::launch::deferred : std::launch::async, format, part % threads, own);
  };
  for (size_t part = 0; part < std::min(count, threads); ++part) start(part);
  for (size_t part = 0; part < count; ++part) {
    file.write(texts[part % threads].get());
    if (part + threads < count) start(part + threads);
  }
}

}  // namespace

Logs::Logs(const OutputSettings& settings, const RuleFacts& rules) : threads_{usable_cores()}, fast_texts_(threads_) {
  for (const EveSettings& eve : settings.eve)
    eve_.push_back({eve, {settings.folder, eve.file}, {threads_, EveFormat{eve, rules}}});
  for (const LogFileSettings& fast : settings.fast) fast_.emplace_back(settings.folder, fast);
  if (settings.file_store) file_store_.emplace(settings.folder, *settings.file_store);
}

void Logs::write(std::span<LogEntry> entries) {
  ranged_files_.mark(entries);
  for (LogEntry& entry : entries) entry.stores_files = file_store_ && file_store_->offer(entry, entry.stores_files);
  for (EveLog& eve : eve_) {
    write_in_parts(entries, threads_, eve.file,
                   [&](size_t thread, std::span<const LogEntry> part) { return eve.formats[thread].lines(part); });
  }
  if (fast_.empty()) return;
  std::vector<LogEntry> alerts;
  std::ranges::copy_if(entries, std::back_inserter(alerts),
                       [](const LogEntry& entry) { return entry.rule != nullptr; });
  for (LogFile& file : fast_) {
    write_in_parts(alerts, threads_, file, [&](size_t thread, std::span<const LogEntry> part) -> std::string_view {
      fast_texts_[thread].clear();
      for (const LogEntry& alert : part) append_fast_alert(alert, fast_texts_[thread]);
      return fast_texts_[thread];
    });
  }
}

void Logs::write_stats(const RunStats& stats) {
  for (EveLog& eve : eve_) {
    if (eve.settings.stats) eve.file.write(eve_stats_line(eve.settings, stats));
  }
}

}  // namespace baleen
