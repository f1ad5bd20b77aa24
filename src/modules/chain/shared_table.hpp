#pragma once

#include <mutex>

#include "baleen/table.hpp"
#include "exec/workspace.hpp"

namespace baleen::chain {

// Owns the memory of a Table, and lets one writer at it at a time.
class SharedTable {
 public:
  static constexpr u32 largest_capacity = 1 << 28;

  SharedTable(Backend backend, std::string name, u32 capacity, u16 index);

  const std::string& name() const { return name_; }
  Table handle() { return {slots_, this}; }

  // Makes those of the writes that are to this table.
  void apply(Workspace& work, Span<TableWrite> writes);
  void write_from_host(const TableKey& key, u64 value, bool replaces);
  std::vector<TableEntry> entries();

 private:
  std::string name_;
  Memory memory_;
  TableSlots slots_;
  u64 writes_seen_ = 0;
  std::mutex writing_;
};

}  // namespace baleen::chain
