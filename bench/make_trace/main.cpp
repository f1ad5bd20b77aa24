#include <fmt/core.h>

#include "make_trace/shapes.hpp"
#include "tool_main.hpp"

namespace baleen::bench {
namespace {

struct Request {
  std::string source;
  double megabytes = 0;
  std::string output;
  u32 shards = 0;
  u64 seed = 1;
  u32 frame_size = 0;
  bool elephant = false;
};

void make_trace(const Request& request) {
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

}  // namespace
}  // namespace baleen::bench

int main(int argc, char** argv) {
  using namespace baleen::bench;
  CLI::App app{"Builds a large capture by replaying the flows of small ones under fresh addresses. Prints JSON."};
  Request request;
  app.add_option("source", request.source, "A capture, or a .mix file with lines of a capture and its weight")
      ->required();
  app.add_option("megabytes", request.megabytes)->required()->check(CLI::Range(0.001, 250'000.0));
  app.add_option("output", request.output)->required();
  app.add_option("--shards", request.shards, "Also write it split by flow, as OUTPUT.0 and so on");
  app.add_option("--seed", request.seed);
  CLI::Option* elephant = app.add_flag("--elephant", request.elephant, "Pour the payloads into one TCP flow");
  app.add_option("--frame-size", request.frame_size, "Pour them into TCP flows whose frames have this size")
      ->check(CLI::Range(tcp_headers_size + 1, 9000U))
      ->excludes(elephant);
  return run_tool(app, argc, argv, [&] { make_trace(request); });
}
