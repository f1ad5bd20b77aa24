#pragma once

#include "match/simd/gram_filter.hpp"
#include "match/simd/nibble_filter.hpp"
#include "match/simd/pinned_literals.hpp"

namespace baleen::simd {

// A LiteralSet tuned for one CPU core. It finds the same literals, but each only once in a text.
class SimdLiteralSet {
 public:
  SimdLiteralSet() = default;
  // Needs has_vector_steps(). The image has to be in host memory, and to stay there.
  SimdLiteralSet(Image image, LiteralSet set);

  void scan(ScanText text, FoundLiterals& found) const;

 private:
  // Filters that see the same stretch of a text.
  struct Filters {
    u32 reach = 0;
    std::vector<NibbleFilter> nibbles;
    std::vector<GramFilter> grams;

    void add(Image image, const Literals& literals);
    void scan(const Search& search, Block block) const;
  };

  Image image_;
  PinnedLiterals pinned_;
  Filters near_start_;
  Filters anywhere_;
};

}  // namespace baleen::simd
