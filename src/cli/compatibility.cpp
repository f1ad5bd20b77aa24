#include "cli/compatibility.hpp"

#include <fmt/format.h>

#include "base/anomaly.hpp"
#include "config/survey.hpp"
#include "proto/description.hpp"
#include "rules/keywords/keyword_table.hpp"
#include "rules/keywords/missing_keywords.hpp"
#include "rules/rule_protocols.hpp"

namespace baleen {
namespace {

std::string heading(std::string_view title) { return fmt::format("\n## {}\n\n| Status | Names |\n|---|---|\n", title); }

template <class Names>
std::string status_row(std::string_view status, const Names& names) {
  return fmt::format("| {} | `{}` |\n", status, fmt::join(names, "`, `"));
}

// A row for each first word that several names share, which keeps the rows short, and then one for the rest.
template <class Names>
std::string status_rows(std::string_view status, const Names& names) {
  constexpr size_t fewest_for_own_row = 6;
  std::map<std::string_view, std::vector<std::string_view>> families;
  for (const std::string_view name : names) families[name.substr(0, name.find_first_of("._"))].push_back(name);
  std::string rows;
  std::vector<std::string_view> rest;
  for (const auto& [word, family] : families) {
    if (family.size() >= fewest_for_own_row) {
      rows += status_row(status, family);
    } else {
      rest.insert(rest.end(), family.begin(), family.end());
    }
  }
  return rest.empty() ? rows : status_row(status, rest) + rows;
}

}  // namespace

std::string compatibility_tables() {
  std::string text = heading("Keywords") + status_rows("Supported", KeywordTable{}.names());
  for (const auto& [reason, names] : missing_keywords()) text += status_rows(fmt::format("No: {}", reason), names);

  text += heading("Protocols") + status_row("Supported", supported_protocols()) +
          status_row("Not parsed", protocols_not_parsed());

  std::vector<std::string> events;
  for (u32 code = 1; code < static_cast<u32>(Anomaly::count); ++code)
    events.emplace_back(name_of(static_cast<Anomaly>(code)));
  for (const AppProtocol dialogue : dialogues()) std::ranges::move(events_of(dialogue), std::back_inserter(events));
  text += heading("Events") + status_rows("Detected", events) +
          status_rows("Accepted, and never raised", events_never_raised());

  text += heading("Settings") + status_rows("Honoured", config::honoured_keys());
  std::map<std::string_view, std::vector<std::string_view>> by_value;
  for (const auto& [key, value] : config::fixed_settings()) by_value[value].push_back(key);
  for (const auto& [value, keys] : by_value)
    text += status_row(value.empty() ? "Not honoured" : fmt::format("Always `{}`", value), keys);
  return text;
}

std::string keyword_list() {
  return fmt::format("=====Supported keywords=====\n- {}\n", fmt::join(KeywordTable{}.names(), "\n- "));
}

}  // namespace baleen
