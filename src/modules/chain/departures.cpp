#include "modules/chain/departures.hpp"

#include <algorithm>
#include <bit>

namespace baleen::chain {
namespace {

bool leaves_before(const Leaver& a, const Leaver& b) { return a.number < b.number; }

// Several lanes can mark a tunnel's frame.
void join_repeats(std::vector<Leaver>& leavers) {
  size_t kept = 0;
  for (const Leaver& next : leavers) {
    if (kept == 0 || leavers[kept - 1].number != next.number) {
      leavers[kept++] = next;
      continue;
    }
    Leaver& last = leavers[kept - 1];
    if (!next.record.empty() && (last.record.empty() || !next.has(mark::foreign))) last.record = next.record;
    last.marks = ((last.marks | next.marks) & ~mark::foreign) | (last.marks & next.marks);
  }
  leavers.resize(kept);
}

}  // namespace

Record Leaver::as_captured() const {
  PcapRecordHeader header{};
  std::memcpy(&header, record.data(), sizeof header);
  return {frame(), header.seconds * microseconds_per_second + header.microseconds, header.wire_size, link_type};
}

std::shared_ptr<Memory> BlockPool::take(Backend backend, u64 size) {
  std::unique_ptr<Memory> block;
  if (const std::scoped_lock lock{mutex_}; !free_.empty()) {
    const auto fitting = std::ranges::find_if(free_, [&](const auto& spare) { return spare->size() >= size; });
    std::iter_swap(fitting == free_.end() ? free_.begin() : fitting, free_.end() - 1);
    block = std::move(free_.back());
    free_.pop_back();
  }
  if (!block || block->size() < size) {
    const u64 roomy = greater<u64>(size + size / 4, 256 * kib);
    block = std::make_unique<Memory>(backend == Backend::gpu ? Memory::pinned(roomy) : Memory{backend, roomy});
  }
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

void merge_departures(std::span<const std::vector<DepartureBlock>* const> lanes, std::vector<Leaver>& leavers) {
  leavers.clear();
  std::vector<size_t> starts{0};
  for (const std::vector<DepartureBlock>* blocks : lanes) {
    for (const DepartureBlock& block : *blocks) {
      for (u32 start = 0; const Departure& frame : block.departures) {
        const Bytes record = block.records.first(frame.end).from(std::exchange(start, frame.end));
        leavers.push_back({frame.number, record, frame.marks, frame.link_type});
      }
    }
    starts.push_back(leavers.size());
  }
  const auto start_of = [&](size_t lane) { return leavers.begin() + starts[std::min(lane, lanes.size())]; };
  for (size_t width = 1; width < lanes.size(); width *= 2) {
    for (size_t lane = 0; lane < lanes.size(); lane += 2 * width)
      std::inplace_merge(start_of(lane), start_of(lane + width), start_of(lane + 2 * width), leaves_before);
  }
  join_repeats(leavers);
}

}  // namespace baleen::chain
