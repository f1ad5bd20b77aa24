#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "rules/rule_info.hpp"

namespace baleen {

// What a rule's classtype stands for.
class Classification {
 public:
  // With no file, the usual classes have their usual priorities, and their names for a description. Throws Error.
  explicit Classification(const std::filesystem::path& file);

  // Sets the category, and the priority unless the rule has its own.
  void apply(const std::string& class_name, RuleInfo& info) const;

 private:
  struct Class {
    std::string description;
    u32 priority;
  };

  std::map<std::string, Class, std::less<>> classes_;
};

}  // namespace baleen
