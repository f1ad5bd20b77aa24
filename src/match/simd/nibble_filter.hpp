#pragma once

#include "match/simd/vector_steps.hpp"

namespace baleen::simd {

// For a few literals of any length. Its tables fit in registers, so it is the quickest filter, until so many literals
// share its eight buckets that they admit most text.
class NibbleFilter {
 public:
  static constexpr u32 most_literals = 48;

  NibbleFilter(Image image, const Literals& literals);

  void scan(const Search& search, const Block& block) const;

 private:
  NibbleTables tables_;
  Buckets<Probe> probes_;
};

}  // namespace baleen::simd
