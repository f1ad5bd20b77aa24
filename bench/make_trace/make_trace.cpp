#include "make_trace/shapes.hpp"
#include "tools.hpp"

namespace baleen::bench {

void make_trace(const TraceRequest& request) {
  std::vector<Source> sources = read_sources(request.source);
  if (request.frame_size != 0) sources = {in_frames_of(request.frame_size, sources)};
  Flow store;
  const double wanted = request.megabytes * 1e6;
  std::vector<Event> events =
      request.elephant ? elephant(sources, wanted, store) : replay(sources, wanted, request.gbps * 1e9, request.seed);
  for (Event& event : events) event.instance += request.round << 22;
  publish_trace(request.output, events, request.shards);
}

}  // namespace baleen::bench
