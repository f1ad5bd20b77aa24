#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "config/node.hpp"
#include "config/settings.hpp"

namespace baleen::config {

using Notices = std::vector<std::string>;

constexpr const char* misplaced_heading = "settings out of place, and ignored";

// These take the root of the configuration, and give an absent key the value that Suricata gives it. All throw Error.
Settings read_settings(const Node& root, bool simulates_prevention, const LiveSettings& live = {});

EngineSettings read_engine_settings(const Node& root, bool prevention, Notices& notices);
bool read_protocol_switch(const Node& protocol, std::string_view transport, Notices& notices);
void read_dialogue_settings(const Node& root, ProtoSettings& proto, Notices& notices);
ProtoSettings read_proto_settings(const Node& root, bool prevention, Notices& notices);
RuleSettings read_rule_settings(const Node& root, Notices& notices);
OutputSettings read_output_settings(const Node& root, Notices& notices);
void name_unhonoured_settings(const Node& root, const Settings& settings, Notices& notices);

// Fills in the first of `ports` from a setting that lists ports, ranges and port variables.
void read_ports(const Node& root, const Node& node, std::span<u16> ports, Notices& notices);

// Appends the files that a shell pattern matches, or else the pattern itself, whose opening then fails by name.
void add_rule_files(const std::filesystem::path& pattern, RuleSettings& rules,
                    const std::filesystem::path& folder = {});

// Adds one notice that lists the names, each once, or none if there are no names.
void add_notice(Notices& notices, const std::string& heading, std::vector<std::string> names);

}  // namespace baleen::config
