#pragma once

#include "modules/chain/table_slots.hpp"

// Writes are made in four stages, so that no thread waits for another.
namespace baleen::chain {

struct TableWrites {
  static constexpr u32 no_slot = max_u32;

  TableSlots table;
  Span<TableWrite> writes;  // of all tables
  u64 earlier_writes = 0;

  BALEEN_HD TableSlot* slot_of(u32 i) const {
    return writes[i].table == table.index && writes[i].slot != no_slot ? &table.slots[writes[i].slot] : nullptr;
  }
};

struct ClaimTableSlots : TableWrites {
  static constexpr const char* name = "table: claim";
  Tally tally;

  BALEEN_HD void operator()(u32 i) const {
    TableWrite& write = writes[i];
    if (write.table != table.index) return;
    for (u32 start = table.home(write.key), probe = 0; probe < table.probes(); ++probe) {
      TableSlot& slot = table.slots[write.slot = table.slot_at(start + probe)];
      // Many writes to a few keys are the rule, and a load spares each its atomic.
      u32 state = load_published(&slot.state);
      if (state == TableSlot::empty) state = compare_and_swap(&slot.state, TableSlot::empty, TableSlot::claimed | i);
      if (state == TableSlot::empty ||
          write.key == (state == TableSlot::filled ? slot.key : writes[state & ~TableSlot::claimed].key)) {
        if (write.replaces) fetch_max(&slot.stamp, write.stamp);
        return;
      }
    }
    write.slot = no_slot;
    tally.add(Counter::table_full);
  }
};

// One thread listed all the writes that have one stamp, so their places give their order.
struct FillTableSlots : TableWrites {
  static constexpr const char* name = "table: fill";

  BALEEN_HD void operator()(u32 i) const {
    TableSlot* slot = slot_of(i);
    if (slot == nullptr) return;
    if (slot->state == (TableSlot::claimed | i)) slot->key = writes[i].key;
    if (writes[i].replaces && writes[i].stamp == slot->stamp) fetch_max(&slot->turn, earlier_writes + i + 1);
  }
};

struct SetTableValues : TableWrites {
  static constexpr const char* name = "table: set";

  BALEEN_HD void operator()(u32 i) const {
    TableSlot* slot = slot_of(i);
    if (slot != nullptr && slot->turn == earlier_writes + i + 1) slot->value = writes[i].value;
  }
};

struct AddTableValues : TableWrites {
  static constexpr const char* name = "table: add";

  BALEEN_HD void operator()(u32 i) const {
    TableSlot* slot = slot_of(i);
    if (slot == nullptr) return;
    if (!writes[i].replaces) fetch_add(&slot->value, writes[i].value);
    if (load_published(&slot->state) == (TableSlot::claimed | i)) publish(&slot->state, TableSlot::filled);
  }
};

// One request of the host's. It is a stage, since the slots may lie on a card.
struct ServeHost {
  enum class Request : u8 { find, set, add };

  static constexpr const char* name = "table: host";
  TableSlots table;
  Request request;
  TableKey key;
  u64 value;
  std::optional<u64>* found;  // afterwards

  BALEEN_HD void operator()(u32 /*only*/) const {
    if (request != Request::find) write();
    *found = table.find(key);
  }

  BALEEN_HD void write() const {
    TableWrite claim{.key = key, .table = table.index};
    const TableWrites one{table, {&claim, 1}};
    ClaimTableSlots{one}(0);
    TableSlot* slot = one.slot_of(0);
    if (slot == nullptr) return;
    FillTableSlots{one}(0);
    publish(&slot->value, request == Request::set ? value : slot->value + value);
    publish(&slot->state, TableSlot::filled);
  }
};

}  // namespace baleen::chain
