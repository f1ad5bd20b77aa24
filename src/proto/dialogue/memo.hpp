#pragma once

#include "base/cursor.hpp"
#include "exec/parallel.hpp"

namespace baleen {

// What a dialogue remembers: entries, oldest first, each with a little state and some bytes. Bytes that have been
// written never change and last as long as the slice, so a message may point at them.
//
// If the heap runs out, bytes are missing and entries are spares. The slice is then done again, so that only has to be
// safe.
class Memo {
 public:
  // Those that await rules or logs are kept apart, so that a walk through them passes no others.
  enum class Shelf : u8 { open, known };

  struct Entry {
    static constexpr u8 gone = 0;

    alignas(8) u8 state[48] = {};
    u64 key = 0;
    u32 size = 0;
    u8 kind = gone;
    Shelf shelf = Shelf::open;
    // The rest holds for one slice.
    u32 room = 0;  // 0 while the bytes lie where they were saved
    const u8* data = nullptr;
    Entry* previous = nullptr;
    Entry* next = nullptr;  // it outlasts the entry, so a walk may erase as it goes

    BALEEN_HD bool exists() const { return kind != gone; }
    BALEEN_HD Bytes bytes() const { return {data, size}; }

    // It starts as zeros.
    template <class State>
    BALEEN_HD State& as() {
      static_assert(std::is_trivially_copyable_v<State> && sizeof(State) <= sizeof state && alignof(State) <= 8);
      return *reinterpret_cast<State*>(state);
    }
  };

  BALEEN_HD explicit Memo(Heap heap) : heap_{heap} {}

  BALEEN_HD u32 entries() const { return entries_; }
  BALEEN_HD u32 weight() const { return weight_; }
  // The bytes that have been written or copied for it. Differences of it do not depend on where slices end.
  BALEEN_HD u64 effort() const { return effort_; }
  BALEEN_HD void add_effort(u32 size) { effort_ += size; }
  BALEEN_HD Entry* oldest(Shelf shelf) const { return ends_[static_cast<u32>(shelf)].oldest; }
  BALEEN_HD Entry* newest(Shelf shelf) const { return ends_[static_cast<u32>(shelf)].newest; }

  // One that does not exist, and takes any writes.
  BALEEN_HD Entry& spare() { return spare_ = {}; }

  // Aligned for any word. Small requests share a piece of the heap, since each costs a GPU an atomic.
  BALEEN_HD BALEEN_OUTLINE Span<u8> scratch(u32 size) {
    constexpr u32 piece = kib;
    if (size > unused_.size()) {
      u8* fresh = heap_.allocate<u8>(greater(size, piece));
      if (fresh == nullptr) return {};
      if (size >= piece) return {fresh, size};
      unused_ = {fresh, piece};
    }
    const Span<u8> taken = unused_.first(size);
    unused_ = unused_.from(round_up(size, 8U));
    return taken;
  }

  template <class T>
  BALEEN_HD Span<T> scratch_for(u32 count) {
    static_assert(alignof(T) <= 8);
    const Span<u8> bytes = scratch(count * static_cast<u32>(sizeof(T)));
    return {reinterpret_cast<T*>(bytes.data()), bytes.empty() ? 0 : count};
  }

  BALEEN_HD BALEEN_OUTLINE Entry& add(Shelf shelf, u8 kind, u64 key) {
    const Span<Entry> place = scratch_for<Entry>(1);
    if (place.empty()) return spare();
    place[0] = {{}, key, 0, kind, shelf};
    link(place[0]);
    ++entries_;
    return place[0];
  }

  BALEEN_HD BALEEN_OUTLINE Entry& find(Shelf shelf, u8 kind, u64 key) {
    for (Entry* entry = newest(shelf); entry != nullptr; entry = entry->previous) {
      if (entry->key == key && entry->kind == kind) return *entry;
    }
    return spare();
  }

  BALEEN_HD BALEEN_OUTLINE void erase(Entry& entry) {
    if (!entry.exists()) return;
    unlink(entry);
    entry.kind = Entry::gone;
    --entries_;
    weight_ -= entry.size;
  }

  // Makes it the newest. No walk may be under way on its shelf.
  BALEEN_HD void renew(Entry& entry) {
    if (!entry.exists() || entry.next == nullptr) return;
    unlink(entry);
    link(entry);
  }

  // Gives room for more bytes at the entry's end, all of which have to be written.
  BALEEN_HD BALEEN_OUTLINE Span<u8> extend(Entry& entry, u32 size) {
    if (!entry.exists() || size == 0) return {};
    if (entry.size + size > entry.room) {
      Writer moved{scratch(greater(2 * entry.size + size, 96U))};
      if (moved.buffer.empty()) return {};
      moved.put(entry.bytes());
      entry.data = moved.buffer.data();
      entry.room = moved.buffer.size();
    }
    entry.size += size;
    weight_ += size;
    effort_ += size;
    return {const_cast<u8*>(entry.data) + entry.size - size, size};  // NOLINT(*-const-cast): with room, it is scratch
  }

  BALEEN_HD void append(Entry& entry, Bytes bytes) { Writer{extend(entry, bytes.size())}.put(bytes); }

  BALEEN_HD void drop_front(Entry& entry, u32 size) {
    size = entry.exists() ? lesser(size, entry.size) : 0;
    entry.data += size;
    entry.size -= size;
    entry.room -= lesser(size, entry.room);
    weight_ -= size;
  }
  BALEEN_HD void clear(Entry& entry) { drop_front(entry, entry.size); }

  BALEEN_HD void reset() {
    ends_[0] = ends_[1] = {};
    entries_ = weight_ = 0;
  }

  // It points into the saved bytes.
  BALEEN_HD BALEEN_OUTLINE void load(Bytes saved) {
    reset();
    for (Cursor in{saved}; in.rest.size() >= saved_size;) {
      Entry header;
      Team{}.copy(reinterpret_cast<u8*>(&header), in.take(saved_size));
      const Bytes bytes = in.take(header.size);
      Entry& entry = add(header.shelf, header.kind, header.key);
      if (!entry.exists()) return;
      Team{}.copy(entry.state, {header.state, sizeof header.state});
      entry.data = bytes.data();
      entry.size = bytes.size();
      weight_ += bytes.size();
    }
  }

  // `prefix` leads the result.
  BALEEN_HD BALEEN_OUTLINE Bytes save(Bytes prefix) {
    Writer out{scratch(prefix.size() + entries_ * saved_size + weight_)};
    out.put(prefix);
    for (const Ends& ends : ends_) {
      for (const Entry* entry = ends.oldest; entry != nullptr; entry = entry->next) {
        out.put({reinterpret_cast<const u8*>(entry), saved_size});
        out.put(entry->bytes());
      }
    }
    return out.written();
  }

 private:
  static constexpr u32 saved_size = offsetof(Entry, room);

  struct Ends {
    Entry* oldest = nullptr;
    Entry* newest = nullptr;
  };

  BALEEN_HD void link(Entry& entry) {
    Ends& ends = ends_[static_cast<u32>(entry.shelf)];
    entry.previous = ends.newest;
    entry.next = nullptr;
    (ends.newest == nullptr ? ends.oldest : ends.newest->next) = &entry;
    ends.newest = &entry;
  }

  BALEEN_HD void unlink(const Entry& entry) {
    Ends& ends = ends_[static_cast<u32>(entry.shelf)];
    (entry.previous == nullptr ? ends.oldest : entry.previous->next) = entry.next;
    (entry.next == nullptr ? ends.newest : entry.next->previous) = entry.previous;
  }

  Heap heap_;
  Span<u8> unused_;
  Ends ends_[2];
  u32 entries_ = 0;
  u32 weight_ = 0;  // of their bytes
  u64 effort_ = 0;
  Entry spare_;
};

}  // namespace baleen
