#pragma once

#include <string>

#include "output/run_stats.hpp"
#include "rules/rule_set.hpp"

namespace baleen {

// What an operator can ask of a running sensor. One thread calls it. A refusal is an Error, after which the sensor goes
// on as it was.
class Controls {
 public:
  virtual ~Controls() = default;

  virtual RunStats stats() const = 0;
  // Until the next reload.
  virtual const RuleSet& rules() const = 0;

  // These three return when the change is in force.
  virtual void reload_rules() = 0;
  virtual void reopen_logs() = 0;
  virtual void edit_dataset(const std::string& name, const std::string& type, const std::string& value, bool add) = 0;

  virtual void shut_down() = 0;
};

}  // namespace baleen
