#pragma once

#include "base/ascii.hpp"
#include "base/hash.hpp"
#include "base/image.hpp"

namespace baleen {

// Byte strings in a table with open addressing, at most half full. Entries are numbered in the order of their file.
struct KeySetView {
  static constexpr u32 none = max_u32;

  Span<const u32> slots;   // entries, or none; their number is a power of two
  Span<const u32> starts;  // of each entry's key, and then the end of the last
  Bytes keys;

  BALEEN_HD Bytes key(u32 entry) const { return keys.slice(starts[entry], starts[entry + 1] - starts[entry]); }

  // The slot that has the key, or else the one that would take it.
  BALEEN_HD u32 slot_of(Bytes wanted) const {
    u64 hash = wanted.size();
    for (u32 at = 0; at < wanted.size(); at += 8) {
      u64 word = 0;
      for (const u8 byte : wanted.slice(at, 8)) word = word << 8 | byte;
      hash = hash_word(hash, word);
    }
    u32 slot = static_cast<u32>(hash) & (slots.size() - 1);
    while (slots[slot] != none && !equal(key(slots[slot]), wanted)) slot = (slot + 1) & (slots.size() - 1);
    return slot;
  }
};

// The same in an image, with a small number for each entry.
struct KeySet {
  static constexpr u32 none = KeySetView::none;

  Ref<u32> slots;
  Ref<u32> starts;
  Ref<u8> keys;
  Ref<u16> values;
  u32 longest_key = 0;

  // The key's entry, or none.
  BALEEN_HD BALEEN_OUTLINE u32 find(Image image, Bytes key) const {
    if (key.size() > longest_key) return none;
    const KeySetView view{image[slots], image[starts], image[keys]};
    return view.slots[view.slot_of(key)];
  }
};

}  // namespace baleen
