#include <algorithm>

#include "overload/workloads.hpp"
#include "tools.hpp"

namespace baleen::bench {
namespace {

// Under the usual timeout of a half-open flow, so that none makes room by itself.
constexpr double flood_us = 50e6;

std::vector<Event> flood_of(const Workload& workload, u32 copies) {
  const size_t length = workload.flows.front().size();
  const double step_us = flood_us / static_cast<double>(length * copies);
  std::vector<Event> events;
  events.reserve(length * copies);
  for (u32 first = 0; first < copies; first += workload.at_once) {
    for (size_t place = 0; place < length; ++place) {
      for (u32 copy = first; copy < lesser(first + workload.at_once, copies); ++copy) {
        const auto microseconds = static_cast<u32>(static_cast<double>(events.size()) * step_us);
        events.push_back({microseconds, copy + 1, &workload.flows[copy % workload.flows.size()][place]});
      }
    }
  }
  return events;
}

}  // namespace

void make_overload(const OverloadRequest& request) {
  const Workload workload = workload_named(request.workload, request.rules);
  const u32 copies = greater(static_cast<u32>(workload.copies * request.scale), 1U);
  std::vector<Event> events = flood_of(workload, copies);

  const Flow marked = marked_session();
  const auto flood_size = std::ssize(events);
  for (u32 session = 1; session <= request.marked; ++session) {
    const double start = 0.55 * session / request.marked;
    for (const Template& packet : marked)
      events.push_back({static_cast<u32>((start + packet.seconds) * flood_us), copies + session, &packet});
  }
  std::ranges::stable_sort(events.begin() + flood_size, events.end(), {}, &Event::microseconds);
  std::ranges::inplace_merge(events, events.begin() + flood_size, {}, &Event::microseconds);
  publish_trace(request.output, events, request.shards);
}

}  // namespace baleen::bench
