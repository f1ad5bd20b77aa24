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
//
// Once the modules' constructors have run, each call from the host to a table on a GPU waits for a kernel.
class Table {
 public:
  Table() = default;
  Table(chain::TableSlots slots, chain::SharedTable* owner, bool is_on_gpu)
      : slots_{slots}, owner_{owner}, is_on_gpu_{is_on_gpu} {}

  // From hooks and from the host.
  BALEEN_HD std::optional<u64> find(const TableKey& key) const {
#ifndef __CUDA_ARCH__
    if (is_on_gpu_) return ask_owner(key);
#endif
    return slots_.find(key);
  }

  // From the host, at any time, and with effect at once. They throw Error if the table is full.
  void set(const TableKey& key, u64 value) const;
  void add(const TableKey& key, u64 amount) const;
  // In the order of their keys.
  std::vector<TableEntry> entries() const;

  BALEEN_HD u16 index() const { return slots_.index; }

 private:
  std::optional<u64> ask_owner(const TableKey& key) const;

  chain::TableSlots slots_;
  chain::SharedTable* owner_ = nullptr;
  bool is_on_gpu_ = false;
};

}  // namespace baleen
