#pragma once

#include <cstring>
#include <vector>

#include "base/error.hpp"
#include "modules/firewall/classifier.hpp"

namespace baleen::firewall {

// A classifier's image while it is written.
struct ImageWords {
  std::vector<u64> words;

  // Where the room for `count` items begins. It is aligned, so that a node or an entry lies in one cache sector.
  template <class T>
  u32 allot(size_t count) {
    const size_t at = round_up<size_t>(words.size(), words_in<T>);
    return grow_to(at, at + count * words_in<T>);
  }

  template <class T>
  void put(u32 at, const T& item) {
    std::memcpy(&words[at], &item, sizeof item);
  }

  template <class T>
  u32 append(const T& item) {
    const u32 at = grow_to(words.size(), words.size() + words_in<T>);
    put(at, item);
    return at;
  }

 private:
  u32 grow_to(size_t start, size_t end) {
    if (end > max_u32) throw Error("the compiled firewall rules exceed 32 GiB");
    words.resize(end);
    return static_cast<u32>(start);
  }
};

}  // namespace baleen::firewall
