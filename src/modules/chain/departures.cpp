#include "modules/chain/departures.hpp"

#include <algorithm>

namespace baleen::chain {
namespace {

constexpr u64 least_worth_setting_aside = 16 * mib;
// A lane that downloads its events has to wait for the copy that is under way.
constexpr u64 longest_copy = 8 * mib;

// Lanes' shares differ, and frames may grow.
std::unique_ptr<Memory> make_block(Backend backend, u64 size) {
  const u64 roomy = greater<u64>(size + size / 4, 256 * kib);
  return std::make_unique<Memory>(backend == Backend::gpu ? Memory::pinned(roomy) : Memory{backend, roomy});
}

}  // namespace

void BlockPool::stock(Backend backend, u32 blocks, u64 size) {
  const std::scoped_lock lock{mutex_};
  while (free_.size() < blocks) free_.push_back(make_block(backend, size));
  block_size_ = free_.front()->size();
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

DepartureCourier::DepartureCourier(Backend backend, BlockPool& pool)
    : pool_{pool},
      aside_{backend,
             backend == Backend::gpu && pool.block_size() >= least_worth_setting_aside ? pool.block_size() : 0},
      own_{backend} {}

DepartureBlock DepartureCourier::download(Executor& lane, const DepartureBlock& block) {
  const u64 list_size = block.departures.size() * sizeof(Departure);
  const u64 size = list_size + block.records.size();
  const bool is_set_aside = size >= least_worth_setting_aside && size <= aside_.size();
  std::shared_ptr<Memory> memory = pool_.take(lane.backend(), size);
  u8* start = memory->data();
  lane.timed("depart: download", [&] {
    if (is_set_aside) own_.wait();
    u8* target = is_set_aside ? aside_.data() : start;
    lane.copy(target, block.departures.data(), list_size);
    lane.copy(target + list_size, block.records.data(), block.records.size());
    lane.wait();
    for (u64 done = 0; is_set_aside && done < size; done += longest_copy)
      own_.copy(start + done, target + done, lesser(size - done, longest_copy));
  });
  return {{reinterpret_cast<const Departure*>(start), block.departures.size()},
          {start + list_size, block.records.size()},
          std::move(memory),
          is_set_aside ? &own_ : nullptr};
}

}  // namespace baleen::chain
