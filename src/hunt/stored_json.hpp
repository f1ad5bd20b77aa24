#pragma once

#include <nlohmann/json.hpp>

#include "output/run_stats.hpp"

// What the files of a hunt have in common. Counters go by name, so that a later release can read them.
namespace baleen {

inline std::string stored_line(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

inline nlohmann::json stored_stats(const RunStats& stats) {
  nlohmann::json counts = nlohmann::json::object();
  for (u32 i = 0; i < counter_count; ++i) {
    if (stats.counts.values[i] != 0) counts[std::string{name_of(static_cast<Counter>(i))}] = stats.counts.values[i];
  }
  return {{"counts", counts},
          {"alerts", stats.alerts},
          {"first_time_us", stats.first_time_us},
          {"last_time_us", stats.last_time_us}};
}

inline RunStats read_stats(const nlohmann::json& stored) {
  RunStats stats{{}, stored.at("alerts"), stored.at("first_time_us"), stored.at("last_time_us")};
  for (u32 i = 0; i < counter_count; ++i)
    stats.counts.values[i] = stored.at("counts").value(std::string{name_of(static_cast<Counter>(i))}, u64{0});
  return stats;
}

}  // namespace baleen
