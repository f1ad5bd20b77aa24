#pragma once

#include <filesystem>

namespace baleen {

// Prints the alerts on which two EVE logs disagree, by rule and flow, and gives whether there are none. A path may be a
// folder that holds eve.json. Throws Error.
bool compare_alerts(const std::filesystem::path& first, const std::filesystem::path& second, bool lists_all_flows);

}  // namespace baleen
