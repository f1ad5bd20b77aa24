#include "modules/chain/shared_table.hpp"

#include <algorithm>
#include <bit>
#include <random>

#include "base/error.hpp"

namespace baleen {
namespace chain {

// It is at most half full at its capacity, where a probe of the longest length all but never happens.
SharedTable::SharedTable(Backend backend, std::string name, u32 capacity, u16 index)
    : backend_{backend}, name_{std::move(name)} {
  if (capacity > largest_capacity)
    throw Error("the table " + name_ + " cannot hold more than " + std::to_string(largest_capacity) + " keys");
  const u32 size = std::bit_ceil(2 * capacity);
  first_home_ = {Backend::cpu, size * sizeof(TableSlot)};
  std::random_device source;
  slots_ = {{reinterpret_cast<TableSlot*>(first_home_.data()), size}, u64{source()} << 32 | source(), index};
}

void SharedTable::open_to_lanes(u32 cards, Relocation& relocation) {
  if (backend_ == Backend::cpu) return;
  card_ = selected_card(backend_);
  home_ = cards == 1 ? Memory{backend_, first_home_.size()} : Memory::pinned(first_home_.size());
  executor_.emplace(backend_);
  found_ = {backend_, 1};
  executor_->copy(home_.data(), first_home_.data(), home_.size());
  executor_->wait();
  slots_.slots = {reinterpret_cast<TableSlot*>(home_.data()), slots_.slots.size()};
  relocation.add(first_home_, home_);
}

void SharedTable::move_to_cpu() {
  backend_ = Backend::cpu;
  executor_.emplace(backend_);
  found_ = {backend_, 1};
  home_ = {};
  slots_.slots = {reinterpret_cast<TableSlot*>(first_home_.data()), slots_.slots.size()};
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

std::optional<u64> SharedTable::serve(ServeHost::Request request, const TableKey& key, u64 value) {
  // Handles that were made for a GPU still ask here once the table has moved to the CPU.
  if (backend_ == Backend::cpu && request == ServeHost::Request::find) return slots_.find(key);
  const std::scoped_lock lock{writing_};
  select_card(executor_->backend(), card_);
  executor_->for_each(1, ServeHost{slots_, request, key, value, found_.span().data()});
  const std::optional<u64> found = executor_->read(found_.span().data());
  if (!found && request != ServeHost::Request::find) throw Error("the table " + name_ + " is full");
  return found;
}

std::vector<TableEntry> SharedTable::entries() {
  const std::scoped_lock lock{writing_};
  std::vector<TableEntry> entries;
  select_card(executor_->backend(), card_);
  std::vector<TableSlot> part;
  for (Span<TableSlot> rest = slots_.slots; !rest.empty(); rest = rest.from(part.size())) {
    part.clear();
    executor_->download(rest.first(64 * kib), part);
    for (const TableSlot& slot : part) {
      if (slot.state == TableSlot::filled) entries.push_back({slot.key, slot.value});
    }
  }
  std::ranges::sort(entries, {},
                    [](const TableEntry& entry) { return std::array{entry.key.high, entry.key.low, entry.key.tag}; });
  return entries;
}

}  // namespace chain

std::optional<u64> Table::ask_owner(const TableKey& key) const {
  return owner_->serve(chain::ServeHost::Request::find, key);
}

void Table::set(const TableKey& key, u64 value) const { owner_->serve(chain::ServeHost::Request::set, key, value); }

void Table::add(const TableKey& key, u64 amount) const { owner_->serve(chain::ServeHost::Request::add, key, amount); }

std::vector<TableEntry> Table::entries() const { return owner_->entries(); }

}  // namespace baleen
