#include <glob.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/sections.hpp"
#include "rules/value_set.hpp"

namespace baleen::config {
namespace {

Variables read_variables(const Node& group, ValueSetParser::Kind kind) {
  Variables variables;
  for (const Node& variable : group.children) {
    if (variable.is_empty()) variable.reject("given a value");
    variables[variable.name] = variable.is_set() ? variable.value : '[' + joined(variable.texts(), ",") + ']';
    try {
      ValueSetParser::check_literals(kind, variables[variable.name]);
    } catch (const Error& error) {
      throw Error(variable.origin + ": " + variable.key + ": " + error.what());
    }
  }
  return variables;
}

// The stock values would stand in for them unseen.
std::vector<std::string> misplaced_variables(const Node& root) {
  const auto is_group = [](const Node& node) { return node.name == "address-groups" || node.name == "port-groups"; };
  std::vector<std::string> keys;
  for (const Node& node : root.children) {
    if (is_group(node) || node.name == "HOME-NET" || node.name == "EXTERNAL-NET") keys.push_back(node.key);
  }
  for (const Node& group : root["vars"].children) {
    if (!is_group(group)) keys.push_back(group.key);
    for (const Node& variable : group.children) {
      if (is_group(group) && parse_number<u32>(variable.name)) keys.push_back(variable.key);
    }
  }
  return keys;
}

// A stock file names a path that exists only where Suricata is installed, so only a path from --set must exist.
std::filesystem::path read_optional_file(const Node& node, const std::string& instead, Notices& notices) {
  if (!node.is_set() || std::ifstream{node.value}) return node.value;
  if (node.origin == Node::command_line) node.reject("a readable file");
  notices.push_back(node.key + ": cannot read " + node.value + "; " + instead);
  return {};
}

std::vector<std::string> read_action_order(const Node& node, const std::vector<std::string>& fallback) {
  if (node.is_empty()) return fallback;
  std::vector<std::string> order = node.texts();
  if (!std::ranges::is_permutation(order, fallback)) node.reject("a list of pass, drop, reject and alert, each once");
  return order;
}

// Suricata takes 0 for no limit, but every loop on the device must end soon.
u32 read_recursion_limit(const Node& node, u32 fallback, Notices& notices) {
  constexpr u32 in_place_of_none = 1'000'000;
  const u32 limit = node.number_or(fallback);
  if (limit != 0) return limit;
  notices.push_back(node.key + " is 0; using " + std::to_string(in_place_of_none));
  return in_place_of_none;
}

// They are spelt as in a rule.
DatasetOptions read_dataset_options(const Node& dataset, Notices& notices) {
  DatasetOptions options;
  for (const Node& option : dataset.children) {
    std::string name = option.name;
    std::ranges::replace(name, '-', '_');
    if ((name == "load" || name == "save") && dataset["state"].is_set()) {
      notices.push_back(option.key + " is ignored, since the set has a state");
    } else if (name != "remove_key" || option.flag_or(true)) {
      options[name] = option.value;
    }
  }
  return options;
}

SetSettings read_set_settings(const Node& root, Notices& notices) {
  SetSettings sets;
  // Rules can write there, so it is never the working folder unless the user says so.
  sets.data_folder = root["default-data-dir"].text_or("datasets");
  for (const Node& dataset : root["datasets"].children) {
    if (dataset.name == "defaults" || dataset.name == "rules") continue;
    if (!dataset.children.empty()) sets.datasets[dataset.name] = read_dataset_options(dataset, notices);
  }
  sets.rules_may_write = root["datasets.rules.allow-write"].flag_or(sets.rules_may_write);
  sets.rules_may_write_anywhere =
      root["datasets.rules.allow-absolute-filenames"].flag_or(sets.rules_may_write_anywhere);
  sets.reputation_categories = root["reputation-categories-file"].value;
  const std::filesystem::path folder = root["default-reputation-path"].value;
  for (const std::string& name : root["reputation-files"].texts()) sets.reputation_files.push_back(folder / name);
  sets.geoip_database = root["geoip-database"].value;
  sets.magic_file = root["magic-file"].text_or(sets.magic_file.native());
  sets.public_suffix_list = root["public-suffix-list"].text_or(sets.public_suffix_list.native());
  return sets;
}

std::filesystem::path as_glob_literal(const std::filesystem::path& path) {
  std::string pattern;
  for (const char letter : path.native()) {
    if (std::string_view{"*?[\\"}.find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

}  // namespace

void add_rule_files(const std::filesystem::path& pattern, RuleSettings& rules, const std::filesystem::path& folder) {
  glob_t matches{};
  const std::unique_ptr<glob_t, decltype(&globfree)> owner{&matches, globfree};
  std::error_code ignored;
  const std::filesystem::path searched = is_directory(folder, ignored) ? as_glob_literal(folder) : folder;
  if (exists(folder / pattern, ignored) || glob((searched / pattern).c_str(), 0, nullptr, &matches) != 0) {
    rules.files.push_back(folder / pattern);
  } else {
    rules.files.insert(rules.files.end(), matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  }
}

RuleSettings read_rule_settings(const Node& root, Notices& notices) {
  RuleSettings rules;
  const std::filesystem::path folder = root["default-rule-path"].value;
  for (const std::string& name : root["rule-files"].texts()) add_rule_files(name, rules, folder);
  rules.address_groups = read_variables(root["vars.address-groups"], ValueSetParser::Kind::addresses);
  rules.port_groups = read_variables(root["vars.port-groups"], ValueSetParser::Kind::ports);
  add_notice(notices, misplaced_heading, misplaced_variables(root));
  rules.classification_file = read_optional_file(root["classification-file"], "using the built-in classes", notices);
  rules.threshold_file = read_optional_file(root["threshold-file"], "going on without it", notices);
  rules.action_order = read_action_order(root["action-order"], rules.action_order);
  rules.recursion_limit =
      read_recursion_limit(root["detect.inspection-recursion-limit"], rules.recursion_limit, notices);
  rules.allows_ja3 = root["app-layer.protocols.tls.ja3-fingerprints"].flag_or_auto().value_or(true);
  rules.prefers_snort = root["prefer-snort"].flag_or(false);
  rules.allows_ja4 = root["app-layer.protocols.tls.ja4-fingerprints"].flag_or_auto().value_or(true);
  rules.sets = read_set_settings(root, notices);
  return rules;
}

}  // namespace baleen::config
