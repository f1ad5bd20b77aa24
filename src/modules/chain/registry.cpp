#include "modules/chain/registry.hpp"

#include <dlfcn.h>

#include <map>

namespace baleen::chain {
namespace {

struct Registry {
  std::vector<ModuleKind> kinds;
  bool met_other_version = false;
  std::map<void*, std::vector<std::string>> by_library;  // since one that is opened again does not start again
};

Registry& registry() {
  static Registry instance;
  return instance;
}

}  // namespace

bool register_module(u32 interface_version, const ModuleKind& kind) {
  if (interface_version != ModuleKind::interface_version) {
    registry().met_other_version = true;
    return false;
  }
  registry().kinds.push_back(kind);
  return true;
}

const std::vector<ModuleKind>& registered_modules() { return registry().kinds; }

std::vector<std::string> load_modules(const std::filesystem::path& library) {
  Registry& known = registry();
  const std::string refusal = "cannot load the module " + library.string() + ": ";
  const size_t first = known.kinds.size();
  // A bare name would be looked for among the system's libraries.
  void* handle = dlopen(absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw Error(refusal + dlerror());
  if (std::exchange(known.met_other_version, false))
    throw Error(refusal + "it was built for another version of Baleen, and has to be compiled again");
  std::vector<std::string>& names = known.by_library[handle];
  for (size_t i = first; i < known.kinds.size(); ++i) names.emplace_back(known.kinds[i].name);
  if (names.empty()) throw Error(refusal + "it has no BALEEN_MODULE");
  return names;
}

}  // namespace baleen::chain
