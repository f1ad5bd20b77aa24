#pragma once

#include "base/ascii.hpp"
#include "exec/parallel.hpp"
#include "flow/overlap_policy.hpp"
#include "flow/stream.hpp"

namespace baleen {

BALEEN_HD constexpr bool sequence_before(u32 a, u32 b) { return static_cast<i32>(a - b) < 0; }
BALEEN_HD constexpr u32 later(u32 a, u32 b) { return sequence_before(a, b) ? b : a; }

// What a stream leaves for the next batch. All zero when its flow is not live.
// In the store it is the held segments' headers, the kept bytes, and then the held bytes.
struct Carry {
  u64 end = 0;
  u64 offset = 0;
  u32 size = 0;
  u32 kept = 0;
  u32 held_count = 0;
  BALEEN_FILL_TO(u64);
};

// Beside its streams, a flow of any protocol can have a run of bytes kept: the state of a parser that has no fixed
// size. It may be left over from an earlier flow with the same id, so the owner has to know whether it has saved one.
struct Memos {
  Span<const Carry> carries;
  const u8* store = nullptr;

  BALEEN_HD Bytes of(u32 flow) const { return {store + carries[flow].offset, carries[flow].kept}; }

  BALEEN_HD static Stream to_keep(u32 flow, Bytes memo) {
    return {const_cast<u8*>(memo.data()), 0, memo.size(), 0, {}, flow};  // NOLINT(*-const-cast): it is only read
  }
};

struct CopyOrder {
  const u8* source;
  const Stream* stream;
  u32 offset;
  u32 size;
};

// What the stages that build streams share.
struct Assembly {
  Span<const Carry> carries;
  const u8* store;
  List<Stream> streams;
  List<CopyOrder> orders;
  Heap heap;
};

// Builds one stream out of copy orders, so that the thread that walks a flow never touches its payload.
class Assembler {
 public:
  static constexpr u32 most_held = 2048;
  static constexpr u32 most_overlaps = 64;  // of one segment, since each may cost a copy

  // Room is made for `arrivals` segments. False if there is none.
  BALEEN_HD bool open(const Assembly& assembly, Stream* stream, u32 slot, u32 arrivals) {
    const Carry carry = assembly.carries[slot];
    stream_ = stream;
    slot_ = slot;
    begin_ = end_ = carry.end - carry.kept;
    orders_ = {assembly.orders.reserve(arrivals + carry.held_count + 1), arrivals + carry.held_count + 1};
    held_ = assembly.heap.allocate<HeldSegment>(arrivals + carry.held_count);
    if (orders_.data() == nullptr || held_ == nullptr) return false;

    const auto* headers = reinterpret_cast<const HeldSegment*>(assembly.store + carry.offset);
    const u8* bytes = reinterpret_cast<const u8*>(headers + carry.held_count);
    append({bytes, carry.kept});
    bytes += carry.kept;
    for (; held_end_ < carry.held_count; bytes += headers[held_end_++].size) {
      held_[held_end_] = {bytes, headers[held_end_].sequence, headers[held_end_].size};
    }
    return true;
  }

  BALEEN_HD u64 end() const { return end_; }

  BALEEN_HD void append(Bytes bytes) {
    if (bytes.empty()) return;
    orders_[0] = {bytes.data(), stream_, static_cast<u32>(end_ - begin_), bytes.size()};
    orders_ = orders_.from(1);
    end_ += bytes.size();
  }

  // Held segments are sorted by sequence number and then by arrival, which is how overlaps win under BSD's policy.
  BALEEN_HD Span<const HeldSegment> held() const { return {held_ + held_begin_, held_end_ - held_begin_}; }
  BALEEN_HD void drop_held(u32 count) { held_begin_ += count; }

  BALEEN_HD bool hold(u32 sequence, Bytes bytes) {
    u32 at = held_end_;
    while (at > held_begin_ && sequence_before(sequence, held_[at - 1].sequence)) --at;
    if (at > held_begin_ && held_[at - 1].sequence == sequence && held_[at - 1].size >= bytes.size()) return true;
    if (held().size() == most_held) return false;
    for (u32 i = held_end_++; i > at; --i) held_[i] = held_[i - 1];
    held_[at] = {bytes.data(), sequence, bytes.size()};
    return true;
  }

  // Makes a segment and the held ones agree wherever they overlap, so that their order no longer matters. It keeps a
  // byte only by winning against all that have one there. Gives its bytes, or none if it overlaps too many or there is
  // no room.
  BALEEN_HD BALEEN_OUTLINE Bytes reconcile(OverlapPolicy policy, u32 sequence, Bytes bytes, Heap heap) {
    HeldSegment newer{bytes.data(), sequence, bytes.size()};
    for (u32 overlaps = 0; const HeldSegment& older : held()) {
      if (sequence_before(older.sequence, sequence + newer.size) &&
          sequence_before(sequence, older.sequence + older.size) && ++overlaps > most_overlaps)
        return {};
      const auto start_offset = static_cast<i32>(sequence - older.sequence);
      const auto end_offset = static_cast<i32>(sequence + newer.size - older.sequence - older.size);
      if (!later_wins(policy, start_offset, end_offset) && !overlay(newer, older, heap)) return {};
    }
    for (u32 i = held_begin_; i < held_end_; ++i) {
      if (!overlay(held_[i], newer, heap)) return {};
    }
    return {newer.data, newer.size};
  }

  // Appends the first held segment, which follows on from `next`, and gives the sequence number after the stream.
  BALEEN_HD u32 drain_one(u32 next) {
    const Bytes fresh = Bytes{held()[0].data, held()[0].size}.from(next - held()[0].sequence);
    append(fresh);
    drop_held(1);
    return next + fresh.size();
  }
  BALEEN_HD bool can_drain(u32 next) const { return !held().empty() && !sequence_before(next, held()[0].sequence); }

  BALEEN_HD u32 drain(u32 next) {
    while (can_drain(next)) next = drain_one(next);
    return next;
  }

  // Gives an assembler for the next arrivals, which come in order and add `size` bytes. This one goes on after them.
  BALEEN_HD Assembler split_off(u32 arrivals, u32 size) {
    Assembler part = *this;
    part.orders_ = orders_.first(arrivals);
    orders_ = orders_.from(arrivals);
    end_ += size;
    return part;
  }

  BALEEN_HD void void_unused_orders() {
    for (CopyOrder& unused : orders_) unused.size = 0;
  }

  BALEEN_HD void close(const Heap& heap, u64 keep_from, bool lives_on) {
    void_unused_orders();
    *stream_ = {heap.allocate<u8>(static_cast<u32>(end_ - begin_)), begin_, end_, keep_from, held(), slot_, lives_on};
  }

 private:
  // Gives the target the source's bytes where they overlap. It gets a copy for that, since it may lie in a packet.
  BALEEN_HD static bool overlay(HeldSegment& target, const HeldSegment& source, Heap heap) {
    const u32 start = later(target.sequence, source.sequence);
    const Bytes wanted = Bytes{source.data, source.size}.from(start - source.sequence);
    const Bytes present = Bytes{target.data, target.size}.from(start - target.sequence).first(wanted.size());
    if (starts_with(wanted, present)) return true;
    u8* copy = heap.allocate<u8>(target.size);
    if (copy == nullptr) return false;
    Team{}.copy(copy, {target.data, target.size});
    Team{}.copy(copy + (start - target.sequence), wanted.first(present.size()));
    target.data = copy;
    return true;
  }

  Stream* stream_ = nullptr;
  u32 slot_ = 0;
  u64 begin_ = 0;
  u64 end_ = 0;
  Span<CopyOrder> orders_;
  HeldSegment* held_ = nullptr;
  u32 held_begin_ = 0;
  u32 held_end_ = 0;
};

}  // namespace baleen
