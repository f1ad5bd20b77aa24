#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/types.hpp"

namespace baleen {

struct KafkaSettings {
  using Property = std::pair<std::string, std::string>;

  std::string brokers;  // host:port, separated by commas
  std::string topic;
  std::optional<u32> partition = 0;    // none spreads the records, and Kafka keeps an order only within each
  std::chrono::seconds patience{300};  // with a broker that takes nothing; 0 is without end
  std::vector<Property> properties;    // librdkafka's; they may hold secrets
};

}  // namespace baleen
