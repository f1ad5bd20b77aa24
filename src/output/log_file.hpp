#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>

#include "base/descriptor.hpp"
#include "output/kafka_producer.hpp"
#include "output/output_settings.hpp"
#include "output/rare_warning.hpp"

namespace baleen {

// A file, a Unix socket on which something listens, or a Kafka topic. Throws Error when it cannot be opened or written.
class LogFile {
 public:
  using Warn = RareWarning::Warn;

  // Given a way to warn, it loses lines and counts them in place of failing or waiting long, since neither a full disk
  // nor a reader that is slow or away may stop a sensor.
  LogFile(const std::filesystem::path& folder, const LogFileSettings& settings, Warn warn = nullptr);

  // The lines have been handed over when this returns, so a slow reader holds a run over captures up and loses none.
  void write(std::string_view lines);
  // If that fails, the old one stays in use.
  void reopen();
  // Waits until all lines have arrived where they go. One that is still half written counts as lost.
  void finish();
  // With those that no datagram or Kafka message holds. Any thread may ask.
  u64 lost_lines() const { return *lost_lines_; }

 private:
  using Clock = std::chrono::steady_clock;

  // The rest of a line, which would otherwise spoil the next. Logs that share a file or a pipe share this too.
  struct OpenLine {
    static std::shared_ptr<OpenLine> of_file(u64 device, u64 inode);

    std::mutex mutex;
    std::string rest;
  };

  bool is_socket() const { return settings_.kind != LogFileSettings::Kind::regular; }
  void open_anew(bool appends);
  void write_all(std::string_view& lines, Clock::time_point deadline);
  size_t write_some(std::string_view text, Clock::time_point deadline);
  void give_up(OpenLine& line);

  std::filesystem::path path_;
  LogFileSettings settings_;
  RareWarning warning_;
  Descriptor descriptor_;  // none while a reader is away
  bool has_reader_ = false;
  std::shared_ptr<OpenLine> line_ = std::make_shared<OpenLine>();
  std::unique_ptr<std::atomic<u64>> lost_lines_ = std::make_unique<std::atomic<u64>>();
  std::unique_ptr<KafkaProducer> kafka_;  // if there is one, it does all the work
  Clock::time_point impatient_until_;
};

}  // namespace baleen
