#pragma once

#include <string>

namespace baleen {

// The status of each keyword, protocol, event and setting, as Markdown.
std::string compatibility_tables();

// In the form of Suricata's --list-keywords.
std::string keyword_list();

}  // namespace baleen
