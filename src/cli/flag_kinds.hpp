#pragma once

#include <CLI/App.hpp>
#include <optional>

#include "base/text.hpp"
#include "base/types.hpp"

namespace baleen {

// Rewrites a valid value as a plain number, for CLI11 to store.
template <class Parser>
CLI::Validator number_within(Parser parse, u64 lowest, u64 highest, const std::string& expected) {
  const auto rewrite = [=](std::string& text) {
    const std::optional<u64> number = parse(text);
    if (!number || *number < lowest || *number > highest) return "takes " + expected + ", not '" + text + "'";
    text = std::to_string(*number);
    return std::string{};
  };
  return {rewrite, ""};
}

inline CLI::Validator whole_number(u64 lowest, u64 highest) {
  return number_within(parse_number<u64>, lowest, highest,
                       "a number from " + std::to_string(lowest) + " to " + std::to_string(highest));
}

template <class T>
CLI::Option* add_path(CLI::App& app, const char* flag, T& target, const char* help) {
  const CLI::Validator not_empty{[](const std::string& text) { return text.empty() ? "the path is empty" : ""; }, ""};
  return app.add_option(flag, target, help)->option_text("PATH")->check(not_empty)->allow_extra_args(false);
}

inline CLI::Option* add_choice(CLI::App& app, const char* flag, std::string& target,
                               const std::vector<std::string>& words, const char* help) {
  return app.add_option(flag, target, help)->option_text(joined(words, "|"))->check(CLI::IsMember(words))->take_last();
}

}  // namespace baleen
