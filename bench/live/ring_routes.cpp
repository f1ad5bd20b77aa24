#include <fmt/core.h>

#include <algorithm>

#include "capture/ports/sockets.hpp"
#include "engine/live/arrival_stages.hpp"
#include "engine/placement.hpp"
#include "exec/executor.hpp"
#include "tools.hpp"

namespace baleen::bench {
namespace {

double median_seconds(Executor& executor, const std::function<void()>& work) {
  std::array<double, 9> runs{};
  for (double& seconds : runs) {
    const auto start = std::chrono::steady_clock::now();
    work();
    executor.wait();
    seconds = std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  }
  std::ranges::sort(runs);
  return runs[runs.size() / 2];
}

}  // namespace

void time_ring_routes() {
  constexpr u32 slot_size = 2 * kib;
  constexpr u32 slots = 16 * kib;
  constexpr u32 frame_offset = 70;  // as in TPACKET_V2
  const Backend backend = choose_placement({}).backend;
  const Mapping ring{slots * slot_size, "make a ring"};
  const Memory pinned = backend == Backend::gpu ? Memory::pin(ring.bytes()) : Memory{};
  const Memory target{backend, ring.bytes().size()};
  const Buffer<Record> records{backend, slots};
  const Buffer<const u8*> sources{backend, slots};
  Executor executor{backend};
  const double whole =
      median_seconds(executor, [&] { executor.copy(target.data(), ring.bytes().data(), target.size()); });
  for (const u32 size : {64, 256, 512, 768, 1024, 1280, 1518, 1750, 1970}) {
    std::vector<Record> listed;
    std::vector<const u8*> frames;
    for (u8* place = target.data(); frames.size() < slots; place += packed_size(listed.back().frame)) {
      frames.push_back(&ring.bytes()[frames.size() * slot_size + frame_offset]);
      listed.push_back({{place + frame_offset % 16, size}});
    }
    executor.copy(records.span().data(), listed.data(), slots * sizeof(Record));
    executor.copy(static_cast<void*>(sources.span().data()), static_cast<const void*>(frames.data()),
                  slots * sizeof(void*));
    const double packed =
        median_seconds(executor, [&] { executor.for_each(slots, FetchFrames{records.span(), sources.span()}); });
    const double gigabits = 8e-9 * slots * size;
    fmt::print(R"({{"frame_size": {}, "percent_full": {}, "whole_gbps": {:.1f}, "packed_gbps": {:.1f}}})"
               "\n",
               size, 100 * packed_size(listed.back().frame) / slot_size, gigabits / whole, gigabits / packed);
  }
}

}  // namespace baleen::bench
