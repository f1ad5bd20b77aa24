#include "modules/chain/leavers.hpp"

#include <algorithm>
#include <bit>

#include "base/search.hpp"
#include "exec/host_threads.hpp"

namespace baleen::chain {
namespace {

using Departures = Span<const Departure>;

// A batch's numbers lie close together, so a bit for each puts them in order sooner than comparing does.
class Ranks {
 public:
  // None of the lists is empty.
  explicit Ranks(std::span<const Departures> lists) {
    u64 last = 0;
    for (const Departures list : lists) {
      first_ = lesser(first_, list[0].number);
      last = greater(last, list.back().number);
    }
    words_.resize(lists.empty() ? 0 : (last - first_) / 64 + 1);
    for (const Departures list : lists) {
      for (const Departure& frame : list)
        words_[(frame.number - first_) / 64].bits |= u64{1} << (frame.number - first_) % 64;
    }
    for (Word& word : words_) word.bits_before = std::exchange(count_, count_ + std::popcount(word.bits));
  }

  size_t count() const { return count_; }
  size_t of(u64 number) const {
    const Word& word = words_[(number - first_) / 64];
    return word.bits_before + std::popcount(word.bits & ((u64{1} << (number - first_) % 64) - 1));
  }

 private:
  struct Word {
    u64 bits = 0;
    size_t bits_before = 0;
  };

  u64 first_ = max_u64;
  size_t count_ = 0;
  std::vector<Word> words_;
};

// Several lanes can mark a tunnel's frame.
void join(Leaver& known, const Leaver& next) {
  if (!next.record.empty() && (known.record.empty() || !next.has(mark::foreign))) known.record = next.record;
  known.marks = ((known.marks | next.marks) & ~mark::foreign) | (known.marks & next.marks);
}

u32 count_below(Departures frames, u64 number) {
  return partition_point(frames, [&](const Departure& frame) { return frame.number < number; });
}

}  // namespace

Record Leaver::as_captured() const {
  PcapRecordHeader header{};
  std::memcpy(&header, record.data(), sizeof header);
  return {frame(), header.seconds * microseconds_per_second + header.microseconds, header.wire_size, link_type};
}

// A part begins at every so many frames, as far as samples of the blocks tell.
void Leavers::merge(std::span<const DepartureBlock* const> blocks) {
  constexpr u32 frames_per_sample = 512;
  constexpr u32 samples_per_part = 16;
  std::vector<u64> samples;
  for (const DepartureBlock* block : blocks) {
    block->await_arrival();
    for (u32 i = 0; i < block->departures.size(); i += frames_per_sample)
      samples.push_back(block->departures[i].number);
  }
  std::ranges::sort(samples);
  part_count_ = round_up<size_t>(samples.size(), samples_per_part) / samples_per_part;
  parts_.resize(greater(parts_.size(), part_count_));
  for (size_t i = 0; i < part_count_; ++i) parts_[i].first_number = samples[i * samples_per_part];
  share_out([&](size_t i) { fill(parts_[i], i + 1 < part_count_ ? parts_[i + 1].first_number : max_u64, blocks); });
}

void Leavers::fill(Part& part, u64 end_number, std::span<const DepartureBlock* const> blocks) {
  std::vector<const DepartureBlock*> owners;
  std::vector<Departures> lists;
  for (const DepartureBlock* block : blocks) {
    const Departures all = block->departures;
    const Departures list = all.first(count_below(all, end_number)).from(count_below(all, part.first_number));
    if (list.empty()) continue;
    owners.push_back(block);
    lists.push_back(list);
  }
  const Ranks ranks{lists};
  part.frames.assign(ranks.count(), {});
  u32 marks = 0;
  for (size_t i = 0; i < lists.size(); ++i) {
    u32 start = lists[i].data() == owners[i]->departures.data() ? 0 : (lists[i].data() - 1)->end;
    for (const Departure& frame : lists[i]) {
      const Bytes record = owners[i]->records.first(frame.end).from(std::exchange(start, frame.end));
      const Leaver next{frame.number, record, frame.marks, frame.link_type};
      if (Leaver& known = part.frames[ranks.of(frame.number)]; known.number == 0) {
        known = next;
      } else {
        join(known, next);
      }
      marks |= frame.marks;
    }
  }
  part.marks = marks;
}

void Leavers::drop(u64 number) {
  const std::span<Part> parts = std::span{parts_}.first(part_count_);
  const auto after = std::ranges::upper_bound(parts, number, {}, &Part::first_number);
  if (after == parts.begin()) return;
  Part& own = *std::prev(after);
  const auto frame = std::ranges::lower_bound(own.frames, number, {}, &Leaver::number);
  if (frame == own.frames.end() || frame->number != number) return;
  frame->marks |= mark::dropped;
  own.marks |= mark::dropped;
}

void Leavers::share_out(const std::function<void(size_t)>& work) const {
  run_on_cores(part_count_ / parts_to_repay_a_thread, part_count_, work);
}

}  // namespace baleen::chain
