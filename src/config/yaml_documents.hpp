#pragma once

#include <yaml-cpp/yaml.h>

#include <string>
#include <vector>

namespace baleen::config {

// Throws YAML::Exception.
std::vector<YAML::Node> load_yaml_documents(const std::string& text);

}  // namespace baleen::config
