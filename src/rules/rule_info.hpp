#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "rules/keywords/files.hpp"
#include "rules/rule_image.hpp"

namespace baleen {

struct Threshold {
  enum class Kind : u8 { limit, every, both, detection_filter, backoff };
  enum class Track : u8 { by_source, by_destination, by_both, by_rule, by_flow };

  Kind kind = Kind::limit;
  Track track = Track::by_source;
  u32 count = 0;
  u32 seconds = 0;
  u32 multiplier = 0;

  // Whether the rule's action applies only once enough matches have been counted.
  bool awaits_count() const { return kind != Kind::limit && kind != Kind::backoff; }
};

// Keeps the alerts of some rules out of the logs, for some addresses or for all.
struct Suppression {
  enum class Track : u8 { always, by_source, by_destination, by_either };

  Track track = Track::always;
  std::array<std::vector<Interval<Address>>, 2> families;  // IPv4, and IPv6
};

enum class Target : u8 { none, source, destination };

// The JSON object of each entry of a dataset.
using SetContexts = std::vector<std::string>;

// An alert carries, under this key, the object of the entry that a lookup found.
struct AlertContext {
  std::string key;
  std::shared_ptr<SetContexts> entries;
};

// What the host needs to report a rule's matches.
struct RuleInfo {
  u32 gid = 1;
  u32 sid = 0;
  u32 revision = 0;
  u32 priority = 0;
  Action action = Action::alert;
  Target target = Target::none;
  bool silent = false;
  std::string message;
  std::string category;
  std::string frame;  // the type of the one that it inspects
  FileRequest files_to_store;
  std::vector<std::pair<std::string, std::string>> metadata;
  std::vector<Threshold> thresholds;   // a match has to pass each in turn
  std::vector<u32> suppressions;       // among those of its set
  std::vector<AlertContext> contexts;  // in the order of Evaluation::for_each_context

  bool awaits_count() const {
    return std::any_of(thresholds.begin(), thresholds.end(), [](const Threshold& each) { return each.awaits_count(); });
  }
};

}  // namespace baleen
