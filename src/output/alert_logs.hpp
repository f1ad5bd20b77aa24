#pragma once

#include "output/eve_alert.hpp"
#include "output/log_file.hpp"

namespace baleen {

// All the log files of a run.
class AlertLogs final : public AlertSink {
 public:
  explicit AlertLogs(const OutputSettings& settings);

  bool wants_frames() const { return wants_frames_; }
  void write(const std::vector<Alert>& alerts) override;

 private:
  struct EveLog {
    LogFile file;
    std::vector<EveAlertFormat> formats;  // one for each thread
  };

  size_t threads_;
  std::vector<EveLog> eve_;
  std::vector<LogFile> fast_;
  bool wants_frames_ = false;
};

}  // namespace baleen
