#include <fmt/core.h>

#include <cmath>
#include <iostream>

#include "cli/console.hpp"
#include "decode/link.hpp"
#include "engine/deal.hpp"
#include "engine/lane.hpp"
#include "framework/prelude.hpp"
#include "framework/stopwatch.hpp"
#include "make_trace/trace.hpp"
#include "tools.hpp"

namespace baleen::bench {
namespace {

constexpr u32 opening_second = 1'760'000'000;
constexpr u32 opening_size = 64;
constexpr u32 openings_in_batch = 1 << 18;

// A SYN or a datagram, from an address of its own. It has no checksums.
void write_opening(u8* frame, u8 protocol, u32 flow) {
  const bool is_tcp = protocol == ip_protocol::tcp;
  u8* ip = frame + ethernet_size;
  write_16(ip - 2, 0x0800);
  write_16(ip, 0x4500);
  write_16(ip + 2, is_tcp ? 40 : 28);
  write_16(ip + 8, 0x4000 | protocol);
  write_16(ip + 12, 0x0a00 + (flow >> 16));
  write_16(ip + 14, flow);
  write_16(ip + 16, 0xc000);
  write_16(ip + 18, 0x0201);
  u8* transport = ip + 20;
  write_16(transport, 40000);
  write_16(transport + 2, 5001);
  if (is_tcp) {
    write_16(transport + 12, 0x5000 | tcp_flag::syn);
    write_16(transport + 14, 0xffff);
  } else {
    write_16(transport + 4, 8);
  }
}

template <class T>
Span<const T> uploaded(Workspace& work, const std::vector<T>& items) {
  const Span<T> copy = work.allocate<T>(items.size());
  work.copy(copy.data(), items.data(), items.size() * sizeof(T));
  work.wait();
  return copy;
}

void open_flows(Lane& lane, const Plan& plan, u8 protocol, u32 flows) {
  Workspace work{plan.backend, u64{openings_in_batch} * kib};
  for (u32 first = 0; first < flows; first += openings_in_batch) {
    const u32 count = lesser(openings_in_batch, flows - first);
    work.reset();
    std::vector<u8> bytes(count * opening_size);
    for (u32 i = 0; i < count; ++i) write_opening(&bytes[i * opening_size], protocol, first + i);
    const Bytes frames = uploaded(work, bytes);
    std::vector<Record> records(count,
                                {{}, opening_second * microseconds_per_second, opening_size, link_type::ethernet});
    for (u32 i = 0; i < count; ++i) records[i].frame = frames.slice(i * opening_size, opening_size);
    const Undealt undealt{uploaded(work, records), uploaded(work, std::vector<u32>(count, opening_second)), first + 1};
    Batch batch = deal(work, plan, 0, undealt, {ChecksumTest::none}, work.allocate<Packet>(count));
    batch.clock = opening_second;
    lane.process(batch);
  }
}

struct Tick {
  double seconds = 0;
  u64 flows_left = 0;
};

Tick move_clock(Lane& lane, u32 second) {
  Batch batch{std::vector<Share>(1)};
  batch.clock = second;
  Tick tick;
  tick.seconds = seconds_for([&] { tick.flows_left = lane.process(batch).load.flows; });
  return tick;
}

// One lane that holds all the flows, and counts them whenever the clock moves, as a live sensor's does.
Plan plan_to_hold(u32 flows, Prelude& prelude) {
  EngineSettings settings = prelude.settings;
  settings.threads = settings.gpu_lanes = 1;
  Placement placement = prelude.placement;
  placement.cards.resize(1);
  Plan plan = make_plan(settings, placement, u64{flows} * opening_size, prelude.module().bytes_per_flow());
  plan.flows = flows + flows / 8 + 2 * openings_in_batch;
  plan.is_live = true;
  return plan;
}

}  // namespace

void time_expiry(const ExpiryRequest& request) {
  console::leave_standard_output();
  std::vector<std::string> arguments = request.flags;
  arguments.insert(arguments.end(), {"-r", "/dev/null"});
  const Command command = parse_command_line(arguments);
  Prelude prelude{command, max_u64};
  Module* const modules[] = {&prelude.module()};
  if (!modules[0]->wants_flows()) throw Error("the chain follows no flows; `run --chain drain` does");
  for (const double millions : request.millions) {
    const auto flows = static_cast<u32>(std::lround(millions * 1e6));
    const Plan plan = plan_to_hold(flows, prelude);
    for (const u8 protocol : {ip_protocol::udp, ip_protocol::tcp}) {
      Lane lane{plan, 0, prelude.settings, modules};
      open_flows(lane, plan, protocol, flows);
      const Tick idle = move_clock(lane, opening_second + 1);
      const Tick expiring = move_clock(lane, opening_second + 2 * longest_timeout);
      std::cout << fmt::format(R"({{"protocol": "{}", "flows": {}, "expired": {}, "idle_seconds": {}, "seconds": {}}})",
                               protocol == ip_protocol::tcp ? "TCP" : "UDP", flows,
                               idle.flows_left - expiring.flows_left, idle.seconds, expiring.seconds)
                << '\n'
                << std::flush;
    }
  }
}

}  // namespace baleen::bench
