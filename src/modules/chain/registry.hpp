#pragma once

#include <filesystem>
#include <vector>

#include "modules/chain/module_kind.hpp"

// The modules that BALEEN_MODULE has made known.
namespace baleen::chain {

const std::vector<ModuleKind>& registered_modules();

// Gives the names of those that it brings, and stays loaded. Throws Error.
std::vector<std::string> load_modules(const std::filesystem::path& library);

}  // namespace baleen::chain
