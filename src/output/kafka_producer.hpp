#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "output/kafka_settings.hpp"

namespace baleen {

// Sends each line as a message, once and in order, however often the connection breaks: librdkafka keeps a message
// until all replicas have it, and numbers it so that the broker knows one that is sent again. That never gives up by
// itself, so the patience is kept here. The methods, and `warn`, are as for a LogFile.
class KafkaProducer {
 public:
  using Warn = void (*)(std::string_view);

  KafkaProducer(KafkaSettings settings, Warn warn, std::atomic<u64>& lost_lines);
  ~KafkaProducer();
  KafkaProducer(const KafkaProducer&) = delete;
  KafkaProducer& operator=(const KafkaProducer&) = delete;

  void write(std::string_view lines);
  void finish();

 private:
  using Clock = std::chrono::steady_clock;
  struct Client;

  bool may_lose_lines() const { return warn_ != nullptr; }
  void send(std::string_view record);
  void take_reports(std::chrono::milliseconds wait);
  void check_progress();
  void replace_broken_client();
  void abandon_client();
  void fail_or_warn(const std::string& cause);
  void note(const std::string& cause);
  std::string describe(const std::string& cause) const;

  KafkaSettings settings_;
  Warn warn_;
  std::atomic<u64>& lost_lines_;
  std::unique_ptr<Client> client_;  // a sensor may be without one for a while
  Clock::time_point next_client_;
  Clock::time_point silent_until_;
};

// Hides the values of passwords, keys and the like in a message of librdkafka's.
std::string without_secrets(std::string message, const KafkaSettings& settings);

}  // namespace baleen
