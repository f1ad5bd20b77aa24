#pragma once

#include <span>

#include "support/harness.hpp"

namespace baleen::test {

// A run of the whole engine.
struct Trial {
  std::vector<std::string> rule_files;  // of which any rule may be invalid
  std::string capture;
  Options options;
};

struct FuzzTarget {
  using Inputs = std::vector<std::string>;

  std::string name;
  // On the CPU. Throws std::logic_error if two ways to the same result disagree.
  std::function<void(std::string_view input)> check;
  // The same inputs in as few runs as can be, which a GPU takes even under a sanitizer. None for the host's parsers.
  std::function<std::vector<Trial>(const Inputs&)> trials;
  // In place of those, where detection has no part: all that comes of the inputs on a back end.
  std::function<std::string(const Inputs&, Backend)> outcomes;
};

std::vector<FuzzTarget> traffic_targets();
std::vector<FuzzTarget> matcher_targets();
std::vector<FuzzTarget> rule_targets();
std::vector<FuzzTarget> text_targets();
std::vector<FuzzTarget> chain_targets();

inline std::vector<FuzzTarget> fuzz_targets() {
  std::vector<FuzzTarget> all;
  for (const auto& family : {traffic_targets(), matcher_targets(), rule_targets(), text_targets(), chain_targets()})
    all.insert(all.end(), family.begin(), family.end());
  return all;
}

// Takes what comes before the next ~~.
inline std::string_view take_part(std::string_view& input) {
  const std::string_view part = input.substr(0, input.find("~~"));
  input.remove_prefix(lesser(part.size() + 2, input.size()));
  return part;
}

inline u8 take_byte(std::string_view& input) {
  const u8 byte = input.empty() ? 0 : input.front();
  input.remove_prefix(input.empty() ? 0 : 1);
  return byte;
}

inline void insist(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

}  // namespace baleen::test
