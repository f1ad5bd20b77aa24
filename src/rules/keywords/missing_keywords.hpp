#pragma once

#include <string_view>
#include <vector>

namespace baleen {

// Keywords of Suricata 8 that Baleen lacks. Knowing them tells a missing feature from a typing mistake.
struct MissingKeywords {
  std::string_view reason;
  std::vector<std::string_view> names;
};

const std::vector<MissingKeywords>& missing_keywords();

// Empty if Suricata has no such keyword. Dots and underscores are taken as the same, as its old spellings have them.
std::string_view why_missing(std::string_view name);

// Rules may name these events, but Suricata 8 does not raise them either, at least with the settings that Baleen
// honours.
const std::vector<std::string_view>& events_never_raised();

}  // namespace baleen
