#pragma once

#include "proto/http/syntax.hpp"

namespace baleen {

// The heads of the HTTP requests that await their responses, oldest first. The bytes stay in the stream. Heads that
// touch, as pipelined ones do, share an entry.
class OpenRequests {
 public:
  // A head is given up when the stream has gone this far beyond its start, which the stock depth does not allow.
  static constexpr u32 longest_wait = 2 * mib;

  BALEEN_HD bool empty() const { return size_ == 0; }
  BALEEN_HD bool holds_only(u32 transaction) const {
    return size_ == 1 && entries_[0].count == 1 && entries_[0].transaction == transaction;
  }
  BALEEN_HD u32 oldest_transaction() const { return entries_[0].transaction; }

  // Whether the oldest has to go before a head at this position is added.
  BALEEN_HD bool is_crowded(u64 position, u32 transaction) const {
    if (empty()) return false;
    return (size_ == capacity && !continues_last(position, transaction)) || transaction <= oldest_transaction() ||
           position - entries_[0].from > longest_wait / 2;
  }

  BALEEN_HD void add(u64 position, u32 head_size, u32 transaction) {
    if (!continues_last(position, transaction)) entries_[size_++] = {position, 0, transaction, 0};
    ++entries_[size_ - 1].count;
    grow(position, head_size, transaction);
  }

  // More of the newest head has come.
  BALEEN_HD void grow(u64 position, u32 head_size, u32 transaction) {
    if (empty() || head_size == 0) return;
    Entry& last = entries_[size_ - 1];
    if (last.transaction + last.count == transaction + 1 && position >= last.from)
      last.size = static_cast<u32>(position + head_size - last.from);
  }

  // Empty if it has been given up. `released` is how far the stream has come.
  BALEEN_HD Bytes oldest(const Stream& stream, u64 released) const {
    const Entry& entry = entries_[0];
    if (entry.is_stale(released)) return {};
    const Bytes heads = stream.between(entry.from, entry.from + entry.size);
    Bytes rest = heads;
    if (entry.count == 1) return heads;
    while (!http::take_line(rest).empty()) continue;
    return heads.first(heads.size() - rest.size());
  }

  // Takes the size of what `oldest` gave.
  BALEEN_HD void drop_oldest(u32 head_size) {
    Entry& entry = entries_[0];
    entry = {entry.from + head_size, entry.size - head_size, entry.transaction + 1, entry.count - 1};
    if (entry.count > 0) return;
    for (u32 i = 1; i < size_; ++i) entries_[i - 1] = entries_[i];
    --size_;
  }

  BALEEN_HD void keep(Stream& stream, u64 released) const {
    for (u32 i = 0; i < size_; ++i) {
      if (!entries_[i].is_stale(released)) stream.keep(entries_[i].from);
    }
  }

 private:
  static constexpr u32 capacity = 4;

  struct Entry {
    u64 from;
    u32 size;
    u32 transaction;  // of the first
    u32 count;

    BALEEN_HD bool is_stale(u64 released) const { return released - from > longest_wait; }
  };

  BALEEN_HD bool continues_last(u64 position, u32 transaction) const {
    if (empty()) return false;
    const Entry& last = entries_[size_ - 1];
    return last.from + last.size == position && last.transaction + last.count == transaction;
  }

  Entry entries_[capacity] = {};
  u32 size_ = 0;
};

}  // namespace baleen
