#include "modules/chain/departures.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "base/search.hpp"
#include "exec/host_threads.hpp"

namespace baleen::chain {
namespace {

// A batch's numbers lie close together, so a bit for each puts them in order sooner than comparing does.
class Ranks {
 public:
  explicit Ranks(std::span<const DepartureBlock* const> blocks) {
    u64 last = 0;
    for (const DepartureBlock* block : blocks) {
      first_ = lesser(first_, block->departures[0].number);
      last = greater(last, block->departures.back().number);
    }
    words_.resize(blocks.empty() ? 0 : (last - first_) / 64 + 1);
    for (const DepartureBlock* block : blocks) {
      for (const Departure& frame : block->departures)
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

void place_in_part(const DepartureBlock& block, const Ranks& ranks, size_t first_rank, std::span<Leaver> part) {
  const Span<const Departure> frames = block.departures;
  for (u32 i = partition_point(frames, [&](const Departure& frame) { return ranks.of(frame.number) < first_rank; });
       i < frames.size(); ++i) {
    const size_t place = ranks.of(frames[i].number) - first_rank;
    if (place >= part.size()) return;
    const Bytes record = block.records.first(frames[i].end).from(i == 0 ? 0 : frames[i - 1].end);
    const Leaver next{frames[i].number, record, frames[i].marks, frames[i].link_type};
    if (part[place].number == 0) {
      part[place] = next;
    } else {
      join(part[place], next);
    }
  }
}

// Lanes' shares differ, and frames may grow.
std::unique_ptr<Memory> make_block(Backend backend, u64 size) {
  const u64 roomy = greater<u64>(size + size / 4, 256 * kib);
  return std::make_unique<Memory>(backend == Backend::gpu ? Memory::pinned(roomy) : Memory{backend, roomy});
}

}  // namespace

Record Leaver::as_captured() const {
  PcapRecordHeader header{};
  std::memcpy(&header, record.data(), sizeof header);
  return {frame(), header.seconds * microseconds_per_second + header.microseconds, header.wire_size, link_type};
}

void BlockPool::stock(Backend backend, u32 blocks, u64 size) {
  const std::scoped_lock lock{mutex_};
  while (free_.size() < blocks) free_.push_back(make_block(backend, size));
}

std::shared_ptr<Memory> BlockPool::take(Backend backend, u64 size) {
  std::unique_ptr<Memory> block;
  if (const std::scoped_lock lock{mutex_}; !free_.empty()) {
    const auto fitting = std::ranges::find_if(free_, [&](const auto& spare) { return spare->size() >= size; });
    std::iter_swap(fitting == free_.end() ? free_.begin() : fitting, free_.end() - 1);
    block = std::move(free_.back());
    free_.pop_back();
  }
  if (!block || block->size() < size) block = make_block(backend, size);
  return {block.release(), [this](Memory* used) {
            const std::scoped_lock lock{mutex_};
            free_.emplace_back(used);
          }};
}

DepartureBlock pack_departures(Workspace& work, DepartureNeeds needs, Span<const Passage> frames) {
  if (frames.empty()) return {};
  const MeasureDepartures measure{needs, frames, work.allocate<u32>(frames.size()), work.allocate<u32>(frames.size()),
                                  work.allocate_zeroed<u64>(1).data()};
  work.for_each(frames.size(), measure);
  work.inclusive_sum(measure.counts);
  const u32 count = work.read(&measure.counts.back());
  if (count == 0) return {};
  const u64 size = work.read(measure.total_size);
  if (size >= max_u32) throw WorkspaceFull{};
  work.inclusive_sum(measure.sizes);
  const Span<Departure> departures = work.allocate<Departure>(count);
  const Span<u8> records = work.allocate<u8>(static_cast<u32>(size));
  work.for_each(frames.size(), PackDepartures{frames, measure.counts, measure.sizes, departures, records.data()});
  return {departures, records};
}

DepartureBlock download_departures(Executor& executor, const DepartureBlock& block, BlockPool& pool) {
  const u64 list_size = block.departures.size() * sizeof(Departure);
  std::shared_ptr<Memory> memory = pool.take(executor.backend(), list_size + block.records.size());
  u8* start = memory->data();
  executor.timed("depart: download", [&] {
    executor.copy(start, block.departures.data(), list_size);
    executor.copy(start + list_size, block.records.data(), block.records.size());
    executor.wait();
  });
  return {{reinterpret_cast<const Departure*>(start), block.departures.size()},
          {start + list_size, block.records.size()},
          std::move(memory)};
}

// One thread could not keep up with a GPU. The parts are small enough for a core's cache.
void merge_departures(std::span<const DepartureBlock* const> blocks, std::vector<Leaver>& leavers) {
  constexpr size_t part_size = 8 * kib;
  constexpr size_t parts_to_repay_a_thread = 8;
  const Ranks ranks{blocks};
  leavers.resize(ranks.count());
  std::atomic<size_t> next{0};
  const size_t threads = std::clamp<size_t>(leavers.size() / part_size / parts_to_repay_a_thread, 1, usable_cores());
  run_on_all_cores(threads, [&](size_t /*thread*/) {
    for (size_t first = 0; (first = next.fetch_add(part_size)) < leavers.size();) {
      const std::span<Leaver> part = std::span{leavers}.subspan(first, std::min(part_size, leavers.size() - first));
      std::ranges::fill(part, Leaver{});
      for (const DepartureBlock* block : blocks) place_in_part(*block, ranks, first, part);
    }
  });
}

}  // namespace baleen::chain
