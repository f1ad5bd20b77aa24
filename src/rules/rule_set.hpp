#pragma once

#include <string>
#include <vector>

#include "rules/rule_info.hpp"
#include "rules/rule_settings.hpp"
#include "rules/sets/changing_set.hpp"
#include "rules/sets/data_files.hpp"

namespace baleen {

struct RuleText {
  std::string file;
  std::string text;
};

struct SkippedRule {
  std::string file;
  u32 line = 0;
  u32 sid = 0;           // 0 if it has none
  bool invalid = false;  // else it is valid, but not supported
  std::string cause;
};

struct RuleSet {
  std::vector<u8> bytes;
  RuleImage layout;  // its `image` is to be pointed at a copy of the bytes
  std::vector<RuleInfo> infos;
  std::vector<SkippedRule> skipped;
  std::vector<std::string> flowbit_names;       // by bit
  std::vector<std::string> flowbits_never_set;  // by a loaded rule, though one waits for them
  std::vector<Suppression> suppressions;
  std::vector<std::string> notices;  // each names a part of a file of thresholds or data that is not used
  DataFiles data_files;
  std::vector<std::string> flowint_names;
  std::vector<ChangingSet> changing_sets;
  std::map<std::string, DatasetType> dataset_types;  // of those that rules use, by name
};

// Each may be compressed, or be a folder or a tar archive of .rules files. Throws Error if one cannot be read.
std::vector<RuleText> read_rule_files(const RuleSettings& settings);

// A rule that cannot be honoured in full is left out, and listed as skipped. The work is shared among all cores, and
// the result does not depend on their number.
RuleSet compile_rules(const std::vector<RuleText>& texts, const RuleSettings& settings);

}  // namespace baleen
