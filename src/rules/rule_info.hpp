#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/verdict.hpp"
#include "rules/keywords/files.hpp"
#include "rules/keywords/lookups.hpp"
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

// Swaps a rule's action for a while, once it matches too often.
struct RateFilter {
  Threshold rate;
  Action action = Action::alert;
  u32 timeout = 0;  // in seconds
  Rejection rejection = Rejection::none;
};

// xbits and hostbits.
struct SharedBit {
  enum class Track : u8 { source, destination, pair, transaction };

  Flowbit::Kind kind = Flowbit::Kind::set;
  std::string name;
  Track track = Track::source;
  u32 seconds = 0;  // for which it stays set

  bool is_test() const { return Flowbit{kind}.is_test(); }
};

// A use of a dataset that rules change.
struct SetAccess {
  enum class Kind : u8 { test, add, remove };

  Kind kind = Kind::test;
  u32 set = 0;  // among the changing ones
  SetLookup lookup;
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

using NamedText = std::pair<std::string, std::string>;
using NamedTexts = std::vector<NamedText>;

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
  std::vector<RateFilter> rate_filters;
  std::vector<SharedBit> shared_bits;
  std::vector<SetAccess> set_accesses;  // in the order of the rule's deferred lookups
  std::vector<Tag> tags;
  std::vector<std::string> captured_names;  // of the flow variables, for each Capture
  NamedTexts flowvar_tests;
  std::string magic_file;  // the database, if it tests what libmagic says of a file
  bool bypasses = false;
  Rejection rejection = Rejection::none;  // beside its drop

  bool needs_values() const { return !set_accesses.empty() || !captured_names.empty() || !magic_file.empty(); }
  bool shares_state() const { return needs_values() || !shared_bits.empty() || !flowvar_tests.empty(); }
  bool tests_shared_state() const {
    return !set_accesses.empty() || !flowvar_tests.empty() || !magic_file.empty() ||
           std::any_of(shared_bits.begin(), shared_bits.end(), [](const SharedBit& bit) { return bit.is_test(); });
  }

  // Whether only the host can tell if its action applies.
  bool awaits_count() const {
    return tests_shared_state() || !rate_filters.empty() ||
           std::any_of(thresholds.begin(), thresholds.end(), [](const Threshold& each) { return each.awaits_count(); });
  }
};

}  // namespace baleen
