#pragma once

#include <nlohmann/json.hpp>
#include <sstream>

#include "engine_test.hpp"

namespace baleen::test {

using Json = nlohmann::json;

// Throws unless every line is valid JSON.
inline Json records_in(const Inspection& seen, std::string_view type) {
  Json records = Json::array();
  std::istringstream lines{seen.eve};
  for (std::string line; std::getline(lines, line);) {
    if (Json record = Json::parse(line); record.at("event_type") == type) records.push_back(std::move(record));
  }
  return records;
}

// What the records of a type have at some JSON pointers, such as "1 a, 2 -". A dash is nothing.
inline std::string columns(const Inspection& seen, std::string_view type, const std::vector<std::string>& pointers) {
  std::string text;
  for (const Json& record : records_in(seen, type)) {
    std::string_view separator = text.empty() ? "" : ", ";
    for (const std::string& pointer : pointers) {
      const Json value = record.value(Json::json_pointer{pointer}, Json("-"));
      text.append(std::exchange(separator, " ")).append(value.is_string() ? value.get<std::string>() : value.dump());
    }
  }
  return text;
}

}  // namespace baleen::test
