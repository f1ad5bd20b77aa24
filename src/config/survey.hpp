#pragma once

#include <set>
#include <span>
#include <string>

namespace baleen::config {

// A key that changes results, and the one value of it that describes what Baleen does ("" where there is none).
struct FixedSetting {
  std::string_view key;
  std::string_view value;
};

std::span<const FixedSetting> fixed_settings();

// Found by watching the configuration being read. Of a list or a section that is read whole, only its own key.
std::set<std::string> honoured_keys();

}  // namespace baleen::config
