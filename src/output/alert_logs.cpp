#include "output/alert_logs.hpp"

#include <algorithm>
#include <future>
#include <span>

#include "exec/host_threads.hpp"
#include "output/fast_alert.hpp"

namespace baleen {
namespace {

// Formats the alerts in parts, on a thread each if there are enough to repay that, and writes the parts in order.
template <class Append>
void write_in_parts(std::span<const Alert> alerts, size_t threads, LogFile& file, const Append& append) {
  constexpr size_t smallest_part = 256;
  const size_t count = std::clamp<size_t>(alerts.size() / smallest_part, 1, threads);
  std::vector<std::future<std::string>> parts;
  for (size_t part = 0; part < count; ++part) {
    parts.push_back(std::async(part == 0 ? std::launch::deferred : std::launch::async, [&, part] {
      std::string text;
      for (size_t i = alerts.size() * part / count; i < alerts.size() * (part + 1) / count; ++i)
        append(part, alerts[i], text);
      return text;
    }));
  }
  for (std::future<std::string>& part : parts) file.write(part.get());
}

}  // namespace

AlertLogs::AlertLogs(const OutputSettings& settings) : threads_{usable_cores()} {
  for (const EveSettings& eve : settings.eve) {
    LogFile file{settings.folder, eve.file};
    if (eve.alerts) eve_.push_back({std::move(file), {threads_, EveAlertFormat{eve}}});
    wants_frames_ = wants_frames_ || eve.packet;
  }
  for (const LogFileSettings& fast : settings.fast) fast_.emplace_back(settings.folder, fast);
}

void AlertLogs::write(const std::vector<Alert>& alerts) {
  if (alerts.empty()) return;
  for (EveLog& eve : eve_) {
    write_in_parts(alerts, threads_, eve.file,
                   [&](size_t part, const Alert& alert, std::string& text) { eve.formats[part].append(alert, text); });
  }
  for (LogFile& file : fast_) {
    write_in_parts(alerts, threads_, file,
                   [](size_t /*part*/, const Alert& alert, std::string& text) { append_fast_alert(alert, text); });
  }
}

}  // namespace baleen
