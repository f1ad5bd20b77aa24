#pragma once

#include <string>
#include <vector>

#include "rules/sets/key_set.hpp"

namespace baleen {

class KeySetBuilder {
 public:
  // False, with nothing changed, if the key is there already.
  bool add(std::string_view key, u16 value = 0);

  KeySet write(ImageBuilder& image) const;

 private:
  KeySetView view() const { return {span_of(slots_), span_of(starts_), bytes_of(keys_)}; }
  void grow();

  std::vector<u32> slots_{KeySet::none};
  std::vector<u32> starts_{0};
  std::string keys_;
  std::vector<u16> values_;
  u32 longest_key_ = 0;
};

}  // namespace baleen
