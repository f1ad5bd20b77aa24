#include <fmt/core.h>

#include <algorithm>

#include "make_trace/shapes.hpp"
#include "tools.hpp"

namespace baleen::bench {

void make_trace(const TraceRequest& request) {
  std::vector<Source> sources = read_sources(request.source);
  if (request.frame_size != 0) sources = {in_frames_of(request.frame_size, sources)};
  Flow store;
  const double wanted = request.megabytes * 1e6;
  const std::vector<Event> events =
      request.elephant ? elephant(sources, wanted, store) : replay(sources, wanted, request.seed);
  write_trace(request.output, events);
  for (u32 shard = 0; shard < request.shards; ++shard) {
    std::vector<Event> share;
    std::ranges::copy_if(events, std::back_inserter(share), [&](const Event& event) {
      return (event.instance * 0x85ebca6bU >> 12) % request.shards == shard;
    });
    if (!share.empty()) write_trace(request.output + '.' + std::to_string(shard), share);
  }
  u64 bytes = 0;
  u32 flows = 0;
  for (const Event& event : events) {
    bytes += event.packet->frame.size();
    flows = greater(flows, event.instance);
  }
  fmt::print("{{\"packets\": {}, \"bytes\": {}, \"flows\": {}}}\n", events.size(), bytes, flows);
}

}  // namespace baleen::bench
