#pragma once

#include <unordered_map>

#include "output/eve/record.hpp"

namespace baleen::eve {

// Writes the members of an alert that come before its protocol's, and those after. It remembers the text of each rule.
class AlertFormat {
 public:
  void begin(const Record& record);
  static void end(const Record& record);
  // The brief form that a drop has.
  void put_blocker(const RuleInfo& rule, JsonWriter& out);

 private:
  struct RuleJson {
    std::string identity;
    std::string metadata;
  };

  const RuleJson& json_of(const RuleInfo& rule);

  std::unordered_map<const RuleInfo*, RuleJson> rules_;
};

void write_tagged_packet(const Record& record);

}  // namespace baleen::eve
