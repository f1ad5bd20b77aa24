#pragma once

#include <optional>

#include "modules/chain/table_slots.hpp"

namespace baleen {

using TableKey = chain::TableKey;

struct TableEntry {
  TableKey key;
  u64 value = 0;
};

// A hash table that the host and all lanes share for the whole run. This is a handle, which Setup::table gives.
//
// Hooks write through Visit::add and Visit::set, and those writes take effect when their batch is done. What a table
// holds in the end does not depend on batches, as long as each key is only added to or only set. What a hook finds of
// other hooks' writes does.
class Table {
 public:
  Table() = default;
  Table(chain::TableSlots slots, chain::SharedTable* owner) : slots_{slots}, owner_{owner} {}

  // From hooks and from the host.
  BALEEN_HD std::optional<u64> find(const TableKey& key) const {
    const chain::TableSlot* slot = slots_.find(key);
    return slot == nullptr ? std::optional<u64>{} : std::optional<u64>{load_published(&slot->value)};
  }

  // From the host, at any time, and with effect at once. They throw Error if the table is full.
  void set(const TableKey& key, u64 value) const;
  void add(const TableKey& key, u64 amount) const;
  // In the order of their keys.
  std::vector<TableEntry> entries() const;

  BALEEN_HD u16 index() const { return slots_.index; }

 private:
  chain::TableSlots slots_;
  chain::SharedTable* owner_ = nullptr;
};

}  // namespace baleen
