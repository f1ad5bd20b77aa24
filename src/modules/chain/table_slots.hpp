#pragma once

#include <optional>

#include "modules/chain/passage.hpp"

namespace baleen::chain {

class SharedTable;

struct TableSlot {
  static constexpr u32 empty = 0;
  static constexpr u32 filled = 1;
  static constexpr u32 claimed = 1U << 31;  // with the index of the write whose key it is to get

  TableKey key;
  u64 value;
  u64 stamp;  // of the latest write that set it
  u64 turn;   // which of that visit's writes it was
  u32 state;
};

// Open addressing. One lane at a time writes, while any may read; no key is ever removed.
struct TableSlots {
  static constexpr u32 longest_probe = 1024;

  Span<TableSlot> slots;  // a power of two
  u64 seed = 0;
  u16 index = 0;  // among the chain's tables

  BALEEN_HD u32 probes() const { return lesser(slots.size(), longest_probe); }
  BALEEN_HD u32 home(const TableKey& key) const {
    return static_cast<u32>(hash_word(hash_word(hash_word(seed, key.high), key.low), key.tag));
  }
  BALEEN_HD u32 slot_at(u32 place) const { return place & (slots.size() - 1); }

  BALEEN_HD std::optional<u64> find(const TableKey& key) const {
    for (u32 start = home(key), i = 0; i < probes(); ++i) {
      const TableSlot& slot = slots[slot_at(start + i)];
      const u32 state = load_published(&slot.state);
      if (state == TableSlot::empty) break;
      if (state == TableSlot::filled && slot.key == key) return load_published(&slot.value);
    }
    return {};
  }
};

}  // namespace baleen::chain
