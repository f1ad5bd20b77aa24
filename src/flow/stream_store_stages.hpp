#pragma once

#include "flow/assembler.hpp"
#include "flow/copier.hpp"
#include "flow/flow_table.hpp"

namespace baleen {

struct GatherStreams {
  static constexpr const char* name = "gather";
  Span<const CopyOrder> orders;
  Copier copier;

  void warm(u32 i) const { prefetch_start({orders[i].source, orders[i].size}); }

  BALEEN_HD void operator()(u32 i, Team team) const {
    const CopyOrder& order = orders[i];
    if (order.size != 0) copier.copy(team, order.stream->data + order.offset, {order.source, order.size});
  }
};

// Offsets count from where the store's free space will begin.
struct MeasureCarries {
  static constexpr const char* name = "carry: measure";
  Span<const Stream> streams;
  Span<Carry> carries;
  u64* total;

  BALEEN_HD void operator()(u32 i) const {
    const Stream& stream = streams[i];
    Carry carry;
    if (stream.lives_on) {
      carry = {stream.end, 0, 0, static_cast<u32>(stream.end - stream.keep_from), stream.held.size()};
      u32 size = carry.kept;
      for (const HeldSegment& segment : stream.held) size += sizeof segment + segment.size;
      carry.size = round_up(size, 8U);
      if (size != 0) carry.offset = fetch_add(total, carry.size);
    }
    carries[i] = carry;
  }
};

struct WriteCarries {
  static constexpr const char* name = "carry: write";
  Span<const Stream> streams;
  Span<const Carry> measured;
  u8* store;
  u64 free_from;
  Span<Carry> carries;
  Copier copier;

  BALEEN_HD void operator()(u32 i, Team team) const {
    const Stream& stream = streams[i];
    Carry carry = measured[i];
    if (carry.size != 0) carry.offset += free_from;
    if (team.leads()) carries[stream.slot] = carry;
    if (carry.size == 0) return;

    auto* headers = reinterpret_cast<HeldSegment*>(store + carry.offset);
    for (u32 k = team.rank; k < carry.held_count; k += team.size) headers[k] = stream.held[k];
    u8* bytes = reinterpret_cast<u8*>(headers + carry.held_count);
    copier.copy(team, bytes, stream.between(stream.keep_from, stream.end));
    bytes += carry.kept;
    for (const HeldSegment& segment : stream.held) {
      team.copy(bytes, {segment.data, segment.size});
      bytes += segment.size;
    }
  }
};

// Flows other than TCP end unseen.
struct DropOrphanedMemos {
  static constexpr const char* name = "carry: drop memos";
  Span<const u32> deadlines;
  Span<Carry> memos;

  BALEEN_HD void operator()(u32 flow) const {
    if (deadlines[flow] == no_deadline && memos[flow].size != 0) memos[flow] = {};
  }
};

// Most slots are empty, so a team looks at many at once.
struct CompactCarries {
  static constexpr const char* name = "carry: compact";
  static constexpr u32 slots_each = 32;
  Span<Carry> carries;
  const u8* old_store;
  u8* new_store;
  u64* used;
  Copier copier;

  u32 items() const { return round_up(carries.size(), slots_each) / slots_each; }

  BALEEN_HD void operator()(u32 item, Team team) const {
    for (u32 round = 0; round < slots_each; round += team.size) {
      const u32 slot = item * slots_each + round + team.rank;
      const Carry own = slot < carries.size() ? carries[slot] : Carry{};
      const u64 offset = own.size == 0 ? 0 : fetch_add(used, own.size);
      if (own.size != 0) carries[slot].offset = offset;
      for (u32 left = team.votes(own.size != 0); left != 0; left &= left - 1) {
        const u32 member = lowest_bit(left);
        copier.copy(team, new_store + team.from_member(member, offset),
                    {old_store + team.from_member(member, own.offset), team.from_member(member, own.size)});
      }
    }
  }
};

}  // namespace baleen
