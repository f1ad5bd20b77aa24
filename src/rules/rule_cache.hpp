#pragma once

#include <filesystem>
#include <optional>

#include "rules/rule_set.hpp"

namespace baleen {

// Where the compiled form of some rules is kept between runs. The file is named by a digest of all that went into it,
// the program included, so a stale one is never looked at and its format is free to change.
class RuleCacheEntry {
 public:
  // Past either, the entries that were used longest ago are removed.
  static constexpr u64 most_bytes = 256 * u64{mib};
  static constexpr size_t most_entries = 64;

  // Throws Error.
  RuleCacheEntry(const std::filesystem::path& folder, const std::vector<RuleText>& texts, const RuleSettings& settings);

  const std::filesystem::path& path() const { return path_; }

  // Nothing if the file is missing or damaged, or if a file of data that the rules name has changed.
  std::optional<RuleSet> load() const;

  // Any number of processes may do this at once. Throws Error.
  void store(const RuleSet& rules) const;

 private:
  std::filesystem::path path_;
};

// As the XDG Base Directory Specification places it. Empty if the user has no home.
std::filesystem::path rule_cache_folder();

}  // namespace baleen
