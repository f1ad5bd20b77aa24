#pragma once

#include <string>
#include <unordered_map>

#include "modules/detect/alert.hpp"
#include "output/output_settings.hpp"

namespace baleen {

// Writes alerts as lines of eve.json. It remembers the text of each rule, so a thread needs one of its own.
class EveAlertFormat {
 public:
  explicit EveAlertFormat(EveSettings settings) : settings_{std::move(settings)} {}

  void append(const Alert& alert, std::string& out);

 private:
  struct RuleJson {
    std::string identity;
    std::string metadata;
  };

  const RuleJson& json_of(const RuleInfo& rule);

  EveSettings settings_;
  std::unordered_map<const RuleInfo*, RuleJson> rules_;
};

}  // namespace baleen
