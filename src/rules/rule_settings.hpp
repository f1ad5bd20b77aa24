#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/types.hpp"
#include "rules/sets/set_settings.hpp"

namespace baleen {

// Names without the dollar sign, and their values in rule syntax.
using Variables = std::map<std::string, std::string, std::less<>>;

struct RuleSettings {
  std::vector<std::filesystem::path> files;
  Variables address_groups;
  Variables port_groups;
  std::filesystem::path classification_file;  // empty: the built-in classes
  std::filesystem::path threshold_file;       // empty: none
  std::vector<std::string> action_order{"pass", "drop", "reject", "alert"};
  u32 recursion_limit = 3000;  // keyword evaluations for one rule on one buffer
  bool trusts_checksums = false;
  bool allows_ja3 = true;
  bool allows_ja4 = true;
  bool prefers_snort = false;  // for a rule that both Suricata and Snort 2 can read
  SetSettings sets;
};

}  // namespace baleen
