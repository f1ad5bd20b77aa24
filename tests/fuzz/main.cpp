#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "fuzz/targets.hpp"

namespace {

std::function<void(std::string_view)> chosen_check() {
  const char* name = std::getenv("BALEEN_FUZZ_TARGET");
  const std::vector<baleen::test::FuzzTarget> targets = baleen::test::fuzz_targets();
  const auto target = std::ranges::find(targets, name == nullptr ? "" : name, &baleen::test::FuzzTarget::name);
  if (target != targets.end()) return target->check;
  std::cerr << "BALEEN_FUZZ_TARGET has to be one of:";
  for (const auto& known : targets) std::cerr << ' ' << known.name;
  std::cerr << '\n';
  std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto check = chosen_check();
  check({reinterpret_cast<const char*>(data), size});
  return 0;
}
