#pragma once

#include "modules/detect/log_entry.hpp"
#include "rules/rule_set.hpp"
#include "rules/sets/magic_database.hpp"

namespace baleen {

// The tests of file.magic. The device has matched the rest of the rule, and has sent the start of each file.
class FileMagic {
 public:
  explicit FileMagic(const RuleSet& rules);

  // Gives the events without the matches that fail. A test takes libmagic some 100 microseconds, so threads share them.
  std::span<LogEntry> sift(std::span<LogEntry> events);

 private:
  // What one thread needs.
  struct Tester {
    MagicDatabase database;
    std::vector<RegexFrame> frames;
  };

  bool tests_hold(const LogEntry& match, Tester& tester) const;
  bool passes(Ref<Instruction> tests, std::string_view description, Tester& tester) const;

  const RuleSet* rules_;
  std::string path_;  // of the database, if any rule needs it
  std::vector<Tester> testers_;
};

}  // namespace baleen
