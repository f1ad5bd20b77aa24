#pragma once

#include "match/simd/vector_steps.hpp"

namespace baleen::simd {

// For any number of literals. With a stride of two, each is filed under two grams in a row, and only every other
// position of a text is looked at.
class GramFilter {
 public:
  // Every literal has at least width + stride - 1 bytes.
  GramFilter(Image image, const Literals& literals, u32 width, u32 stride);

  void scan(const Search& search, const Block& block) const;

 private:
  GramBits bits_;
  u32 bucket_shift_;
  Buckets<Probe> probes_;
};

}  // namespace baleen::simd
