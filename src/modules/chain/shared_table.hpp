#pragma once

#include <mutex>

#include "baleen/table.hpp"
#include "exec/workspace.hpp"
#include "modules/chain/relocation.hpp"
#include "modules/chain/table_stages.hpp"

namespace baleen::chain {

// Owns the memory of a Table, and lets one writer at it at a time. It starts on the host, where a constructor
// fills it quickly.
class SharedTable {
 public:
  static constexpr u32 largest_capacity = 1 << 28;

  SharedTable(Backend backend, std::string name, u32 capacity, u16 index);

  const std::string& name() const { return name_; }
  Table handle() { return {slots_, this, backend_ == Backend::gpu}; }

  // Moves it to the selected card. Several cards may not reach each other's memory, so they share the host's.
  void open_to_lanes(u32 cards, Relocation& relocation);
  void move_to_cpu();

  // Makes those of the writes that are to this table.
  void apply(Workspace& work, Span<TableWrite> writes);
  // Gives the key's value afterwards.
  std::optional<u64> serve(ServeHost::Request request, const TableKey& key, u64 value = 0);
  std::vector<TableEntry> entries();

 private:
  Backend backend_;
  u32 card_ = 0;
  std::string name_;
  Memory first_home_;
  Memory home_;                                     // if it has moved
  std::optional<Executor> executor_{Backend::cpu};  // for the host's requests
  Buffer<std::optional<u64>> found_{Backend::cpu, 1};
  TableSlots slots_;
  u64 writes_seen_ = 0;
  std::mutex writing_;
};

}  // namespace baleen::chain
