#include "modules/chain/shared_table.hpp"

#include <algorithm>
#include <bit>
#include <random>

#include "base/error.hpp"
#include "modules/chain/table_stages.hpp"

namespace baleen {
namespace chain {

// It is at most half full at its capacity, where a probe of the longest length all but never happens.
SharedTable::SharedTable(Backend backend, std::string name, u32 capacity, u16 index) : name_{std::move(name)} {
  if (capacity > largest_capacity)
    throw Error("the table " + name_ + " cannot hold more than " + std::to_string(largest_capacity) + " keys");
  const u32 size = std::bit_ceil(2 * capacity);
  memory_ = Memory::shared(backend, size * sizeof(TableSlot));
  std::random_device source;
  slots_ = {{reinterpret_cast<TableSlot*>(memory_.data()), size}, u64{source()} << 32 | source(), index};
}

void SharedTable::apply(Workspace& work, Span<TableWrite> writes) {
  const std::scoped_lock lock{writing_};
  const TableWrites all{slots_, writes, std::exchange(writes_seen_, writes_seen_ + writes.size())};
  work.for_each(writes.size(), ClaimTableSlots{all, work.tally()});
  work.for_each(writes.size(), FillTableSlots{all});
  work.for_each(writes.size(), SetTableValues{all});
  work.for_each(writes.size(), AddTableValues{all});
  work.wait();
}

void SharedTable::write_from_host(const TableKey& key, u64 value, bool replaces) {
  const std::scoped_lock lock{writing_};
  TableWrite write{.key = key, .table = slots_.index};
  const TableWrites one{slots_, {&write, 1}};
  ClaimTableSlots{one}(0);
  TableSlot* slot = one.slot_of(0);
  if (slot == nullptr) throw Error("the table " + name_ + " is full");
  FillTableSlots{one}(0);
  publish(&slot->value, replaces ? value : slot->value + value);
  publish(&slot->state, TableSlot::filled);
}

std::vector<TableEntry> SharedTable::entries() {
  const std::scoped_lock lock{writing_};
  std::vector<TableEntry> entries;
  for (const TableSlot& slot : slots_.slots) {
    if (slot.state == TableSlot::filled) entries.push_back({slot.key, slot.value});
  }
  std::ranges::sort(entries, {},
                    [](const TableEntry& entry) { return std::array{entry.key.high, entry.key.low, entry.key.tag}; });
  return entries;
}

}  // namespace chain

void Table::set(const TableKey& key, u64 value) const { owner_->write_from_host(key, value, true); }

void Table::add(const TableKey& key, u64 amount) const { owner_->write_from_host(key, amount, false); }

std::vector<TableEntry> Table::entries() const { return owner_->entries(); }

}  // namespace baleen
