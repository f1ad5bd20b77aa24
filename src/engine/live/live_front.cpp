#include "engine/live/live_front.hpp"

#include <algorithm>
#include <bit>

#include "engine/deal.hpp"
#include "exec/device_fault.hpp"
#include "exec/host_threads.hpp"

namespace baleen {
namespace {

// One that was cut stays so, and is not sent on.
void replace_frame(Held& held, Bytes frame, u8* copy) {
  Record& record = held.record;
  std::ranges::copy(frame, copy);
  record.wire_size += frame.size() - record.frame.size();
  record.frame = {copy, frame.size()};
  held.is_replaced = true;
}

// The modules' copies last only until the batch is reported. One thread could not copy them as fast as a GPU rewrites.
template <class FindHeld>
void replace_frames(Intake& intake, const Intake::Take& take, std::span<const Verdict> verdicts,
                    const FindHeld& held_of) {
  constexpr size_t part_size = 2 * kib;
  std::vector<u64> starts;
  u64 size = 0;
  for (size_t i = 0; i < verdicts.size(); ++i) {
    if (i % part_size == 0) starts.push_back(size);
    size += verdicts[i].replacement.size();
  }
  if (size == 0) return;
  u8* room = intake.lend(take, size);
  run_on_all_cores(starts.size(), [&](size_t part) {
    u8* copy = room + starts[part];
    for (const Verdict& verdict :
         verdicts.first(lesser((part + 1) * part_size, verdicts.size())).subspan(part * part_size)) {
      if (const Bytes frame = verdict.replacement; !frame.empty())
        replace_frame(held_of(verdict), frame, std::exchange(copy, copy + frame.size()));
    }
  });
}

}  // namespace

LiveFront::LiveFront(const Plan& plan, u32 seat, bool profile)
    : plan_{plan},
      seat_{seat},
      bytes_{plan.backend, plan.piece_memory()},
      work_{plan.backend, plan.front_arena, profile} {}

void LiveFront::run(Intake& intake, const DecodeSettings& decoding, Handover& handover) {
  for (;;) {
    begin_batch();
    const std::optional<Intake::Take> take = intake.take([&](const Intake::Take& so_far) { bring(so_far); });
    if (!take) return;
    if (take->packets == 0 && frames_brought_ > 0) work_.wait();  // all were filtered, and are still being listed
    Batch batch = take->packets == 0 ? Batch{std::vector<Share>(plan_.lanes)} : prepare(intake, *take, decoding);
    batch.clock = take->clock;
    batch.ends_input = take->ends_input;
    batch.revision = take->revision;
    batch.nears_end = [&intake, number = take->number] { intake.near_end(number); };
    // By value: when a lane fails, this thread leaves at once, and the batch may still be being settled.
    batch.settle = [this, &intake, taken = *take](std::span<const Verdict> verdicts) {
      mark(intake, taken, verdicts);
      intake.settle(taken);
    };
    handover.publish(take->number, std::move(batch));
  }
}

void LiveFront::begin_batch() {
  work_.reset();
  stretches_.clear();
  order_ = {};
  ranges_brought_ = frames_brought_ = bytes_brought_ = 0;
  const u32 most = plan_.batch_packets;
  arrivals_ = {work_.allocate<Record>(most), work_.allocate<const u8*>(most), work_.allocate<u64>(most),
               work_.allocate<u32>(most)};
}

// Starts on the ranges that are new.
void LiveFront::bring(const Intake::Take& take) {
  const size_t known = stretches_.size();
  const u32 first = frames_brought_;
  for (; ranges_brought_ < take.ranges.size(); ++ranges_brought_) {
    const Intake::Range& range = take.ranges[ranges_brought_];
    for (u64 next = range.first; next < range.end; next += stretches_.back().count) {
      const std::span<Held> frames = range.source->backlog.stretch(next, range.end);
      stretches_.push_back({frames.data(), frames_brought_, static_cast<u32>(frames.size())});
      frames_brought_ += frames.size();
    }
  }
  const std::span<Stretch> fresh = std::span{stretches_}.subspan(known);
  const bool fetches = plan_.backend == Backend::gpu && bring_bytes(fresh);
  for (size_t i = 0; i < fresh.size(); i += ListArrivals::most_stretches) {
    const std::span<Stretch> part = fresh.subspan(i, lesser<size_t>(fresh.size() - i, ListArrivals::most_stretches));
    ListArrivals list{arrivals_, take.earliest_us, take.latest_us, take.clock, static_cast<u32>(part.size())};
    std::ranges::copy(part, list.stretches);
    work_.for_each(part.back().first + part.back().count - part.front().first, list);
  }
  if (fetches)
    work_.for_each(frames_brought_ - first, FetchFrames{arrivals_.records.from(first), arrivals_.to_fetch.from(first)});
}

Batch LiveFront::prepare(const Intake& intake, const Intake::Take& take, const DecodeSettings& decoding) {
  bring(take);
  Span<Record> records = arrivals_.records.first(frames_brought_);
  const bool merges = intake.merges() && take.ranges.size() > 1;
  if (merges || take.packets < frames_brought_) {
    const u32 time_bits = merges ? lesser<u32>(std::bit_width(take.latest_us - take.earliest_us), 31) : 31;
    order_ =
        work_.sort(arrivals_.labels.first(frames_brought_), merges ? 32 : 63, 32 + time_bits + 1).first(take.packets);
    records = work_.allocate<Record>(take.packets);
    work_.for_each(take.packets, OrderRecords{order_, arrivals_.records, records});
  }
  return deal(work_, plan_, seat_, {records, arrivals_.clocks, take.first_number, intake.interface_count()}, decoding,
              work_.allocate<Packet>(take.packets));
}

// Chooses each stretch's route, and starts the copies. True if some frames are left to be fetched.
bool LiveFront::bring_bytes(std::span<Stretch> stretches) {
  constexpr u64 least_worth_a_copy = 64 * kib;
  bool fetches = false;
  for (Stretch& stretch : stretches) {
    const Held& first = stretch.frames[0];
    const Held& last = stretch.frames[stretch.count - 1];
    const u64 packed = last.packed_at + packed_size(last.record.frame) - first.packed_at;
    stretch.source = first.record.frame.data() - reinterpret_cast<std::uintptr_t>(first.record.frame.data()) % 16;
    const u64 whole = first.lap == last.lap ? round_up<u64>(last.record.frame.end() - stretch.source, 16) : max_u32;
    const bool is_dense = packed >= least_worth_a_copy && 100 * packed >= plan_.dense_percent * whole;
    stretch.route = is_dense ? Stretch::Route::whole : Stretch::Route::packed;
    stretch.packed_at = first.packed_at;
    stretch.target = bytes_.data() + std::exchange(bytes_brought_, bytes_brought_ + (is_dense ? whole : packed));
    if (is_dense) work_.timed("arrive: copy", [&] { work_.copy(stretch.target, stretch.source, whole); });
    fetches = fetches || !is_dense;
  }
  return fetches;
}

// A reassembled datagram has the number of the fragment that completed it, which is always of this batch.
void LiveFront::mark(Intake& intake, const Intake::Take& take, std::span<const Verdict> verdicts) {
  std::vector<u64> order;
  try {
    if (!verdicts.empty() && !order_.empty()) work_.download(order_, order);
  } catch (const DeviceFault&) {
    // The batch has been judged, so it cannot go again, and nothing tells which frames were meant. A lane will report
    // it.
    for (const Stretch& stretch : stretches_) {
      for (Held& held : std::span{stretch.frames, stretch.count}) held.is_blocked = intake.settings().blocks;
    }
    return;
  }
  const auto held_of = [&](const Verdict& verdict) -> Held& {
    const u64 rank = verdict.packet / intake.interface_count() - take.first_number;
    const auto index = static_cast<u32>(order.empty() ? rank : order.at(rank));
    const Stretch& stretch = *std::prev(std::ranges::upper_bound(stretches_, index, {}, &Stretch::first));
    return stretch.frames[index - stretch.first];
  };
  replace_frames(intake, take, verdicts, held_of);
  for (const Verdict& verdict : verdicts) {
    if (!verdict.replacement.empty()) continue;
    Held& held = held_of(verdict);
    held.is_blocked = intake.settings().blocks;
    held.rejection = held.rejection | verdict.rejection;
  }
}

}  // namespace baleen
