#pragma once

#include <algorithm>

#include "engine_test.hpp"

namespace baleen::test {

// The line of `text` in which it first differs from `other`.
inline std::string first_difference(const std::string& text, const std::string& other) {
  if (text == other) return "";
  const size_t at = std::ranges::mismatch(text, other).in1 - text.begin();
  const size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  return "byte " + std::to_string(at) + ": " + text.substr(start, text.find('\n', at) - start);
}

inline void expect_same(const Inspection& seen, const Inspection& reference, const std::string& variant) {
  EXPECT_EQ(first_difference(seen.eve, reference.eve), first_difference(reference.eve, seen.eve)) << variant;
  EXPECT_EQ(seen.skipped(), reference.skipped()) << variant;
  EXPECT_EQ(seen.counts.values, reference.counts.values) << variant;
}

}  // namespace baleen::test
