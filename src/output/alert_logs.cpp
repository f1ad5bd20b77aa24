#include "output/alert_logs.hpp"

#include "output/fast_alert.hpp"

namespace baleen {

AlertLogs::AlertLogs(const OutputSettings& settings) {
  for (const EveSettings& eve : settings.eve) {
    LogFile file{settings.folder, eve.file};
    if (eve.alerts) eve_.emplace_back(std::move(file), eve);
    wants_frames_ = wants_frames_ || eve.packet;
  }
  for (const LogFileSettings& fast : settings.fast) fast_.emplace_back(settings.folder, fast);
}

void AlertLogs::write(const std::vector<Alert>& alerts) {
  if (alerts.empty()) return;
  for (auto& [file, format] : eve_) {
    std::string text;
    for (const Alert& alert : alerts) format.append(alert, text);
    file.write(text);
  }
  for (LogFile& file : fast_) {
    std::string text;
    for (const Alert& alert : alerts) append_fast_alert(alert, text);
    file.write(text);
  }
}

}  // namespace baleen
