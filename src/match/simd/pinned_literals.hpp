#pragma once

#include "match/simd/probe.hpp"

namespace baleen::simd {

// Short literals that can lie in only a few places near a text's origin. They are filed by place, so they cost a text a
// few lookups whatever its length, where in a filter they would pass much of it.
class PinnedLiterals {
 public:
  static bool takes(const FiledLiteral& literal);

  PinnedLiterals() = default;
  PinnedLiterals(Image image, const Literals& literals);

  void scan(const Search& search) const;

 private:
  // Where some literals start, and how many of their bytes are hashed.
  struct Place {
    u32 start;
    u32 width;

    auto operator<=>(const Place&) const = default;
  };

  struct Entry {
    const FiledLiteral* literal;
    u64 hash;
  };

  static u64 hash(Place place, u64 bytes);

  std::vector<Place> places_;  // sorted
  u32 reach_ = 0;
  u32 shift_ = 0;
  std::vector<u64> is_filed_;  // a bit for each 64th of a bucket
  Buckets<Entry> entries_;
};

}  // namespace baleen::simd
