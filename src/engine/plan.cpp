#include "engine/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "exec/device_fault.hpp"
#include "flow/defragmenter.hpp"
#include "flow/flow_tracker.hpp"

namespace baleen {
namespace {

constexpr u64 smallest_lane = 8 * u64{mib};
constexpr u64 most_flows = 1 << 28;

// On the CPU this only reserves addresses. On the GPU a small capture gets less, since memory takes time to set up.
u64 budget_of(const EngineSettings& settings, const Placement& placement, u64 capture_size) {
  if (settings.memory != 0) return settings.memory;
  if (placement.backend == Backend::cpu) return placement.available_memory / 2;
  return std::min({placement.available_memory / 4 * 3, 44 * gib, 2 * gib + 64 * capture_size});
}

u64 parcel_memory(const Plan& plan) {
  return plan.parcel_bytes() + plan.parcel_packets() * (sizeof(Packet) + sizeof(void*));
}

void plan_fronts(Plan& plan, const EngineSettings& settings, u64 budget, u64 capture_size, bool has_flows) {
  const bool on_gpu = plan.backend == Backend::gpu;
  const u32 threads = settings.thread_count();
  const u32 gpu_lanes = settings.gpu_lanes != 0 ? settings.gpu_lanes : 2;
  plan.lanes = plan.seats() * (on_gpu ? gpu_lanes : threads);

  // A batch's longest chains take as long in a large batch as in a small one, but the first and the last batch overlap
  // with nothing. A larger share of a small budget would leave too little for flows.
  const u64 most = budget / (plan.seats() == 1 ? 36 : 72);
  // Frames come back into pinned memory, which only the chains of flows repay.
  const bool grows = on_gpu && !plan.is_live && (has_flows || !settings.returns_frames);
  const u64 largest_usual = (grows && settings.returns_frames ? 384 : 512) * u64{mib};
  // A few dozen megabytes can bring gigabytes of logs, whose writing should not wait for the last packet.
  const u64 least_usual = std::clamp(capture_size / 6, 8 * u64{mib}, 64 * u64{mib});
  const u64 usual_size = on_gpu ? std::clamp(capture_size / 8, least_usual, largest_usual) : plan.lanes * u64{mib};
  const auto fitted = [&](u64 size) {
    const u64 wanted = settings.batch_size != 0 ? settings.batch_size : std::min(size, most);
    return static_cast<u32>(std::max(std::min(wanted, capture_size), EngineSettings::smallest_batch));
  };
  plan.usual_piece_size = fitted(usual_size);
  plan.piece_size = fitted(grows ? 2 * usual_size : usual_size);
  const u32 usual_fronts = on_gpu ? std::max(3U, 2 * plan.seats()) : 2 + plan.lanes / 2;
  plan.fronts = static_cast<u32>(std::min<u64>(usual_fronts, capture_size / plan.usual_piece_size + 1));
  // The lanes and the front whose turn it is need cores too, since they spin while they wait for the card.
  plan.readers_per_seat = std::max(1U, threads * 13 / 16 / plan.seats());
  // A guess costs a CPU as much as a few hundred records.
  plan.index_tile_size = on_gpu ? 16 * kib : std::max(plan.piece_size / chased_at_once + kib, 256 * kib);

  // Sorting, tiles and interfaces take the rest.
  const u64 bytes_per_packet =
      sizeof(Record) + sizeof(Packet) + (plan.is_live ? 128 : 48) + (settings.decodes_by_layer ? 80 : 0);
  plan.decodes_by_layer = settings.decodes_by_layer;
  plan.batch_packets = std::max(plan.piece_size / 112, 1024U);
  plan.front_arena = plan.batch_packets * bytes_per_packet + parcel_memory(plan) + 4 * u64{mib};
}

Plan divide_memory(Plan plan, const EngineSettings& settings, const Placement& placement, u64 capture_size,
                   u64 module_bytes_per_flow) {
  const u64 budget = budget_of(settings, placement, capture_size);
  const auto refuse = [&](const std::string& cause) {
    if (plan.backend == Backend::gpu) throw DeviceFault("on the GPU, " + cause);
    throw Error(cause);
  };
  if (budget > placement.available_memory) {
    refuse(fmt::format("{} MiB of memory were asked for, but only {} MiB are free", budget / mib,
                       placement.available_memory / mib));
  }
  plan_fronts(plan, settings, budget, capture_size, module_bytes_per_flow > 0);
  const u32 lanes = plan.lanes / plan.seats();
  const u32 fronts = (plan.fronts - 1) / plan.seats() + 1;
  const u64 for_returns = plan.backend == Backend::gpu && settings.returns_frames ? u64{plan.piece_size} * 5 / 4 : 0;
  const u64 for_batches = fronts * (plan.piece_memory() + plan.front_arena) + lanes * parcel_memory(plan) + for_returns;
  if (budget < for_batches + lanes * smallest_lane) {
    refuse(fmt::format("{} MiB of memory are too little: batches of {} bytes and {} lanes need at least {} MiB",
                       budget / mib, plan.piece_size, lanes, (for_batches + lanes * smallest_lane) / mib + 1));
  }
  const u64 percent = (budget - for_batches) / lanes / 100;
  // What the stages note about a packet takes about 500 bytes, and should stay in the core's own cache.
  if (plan.backend == Backend::cpu) plan.slice_packets = 2048;
  if (plan.backend == Backend::gpu) plan.longest_run = 1024;
  if (plan.backend == Backend::gpu) plan.instalment_size = 4 * mib;
  plan.lane_arena = 45 * percent;
  plan.flows =
      static_cast<u32>(std::min(30 * percent / (FlowTracker::bytes_per_flow + module_bytes_per_flow), most_flows));
  plan.stream_store = 22 * percent;
  // Every lane holds all fragments. On the CPU, where lanes are many and this only reserves addresses, it is not
  // divided.
  const u64 undivided = plan.backend == Backend::cpu ? std::min(budget / 100, 64 * u64{mib}) : 0;
  plan.fragment_store = std::max(percent, undivided);
  plan.datagrams = static_cast<u32>(std::min(plan.fragment_store / 2 / Defragmenter::bytes_per_datagram, most_flows));
  return plan;
}

}  // namespace

Plan make_plan(const EngineSettings& settings, const Placement& placement, u64 capture_size,
               u64 module_bytes_per_flow) {
  return divide_memory({placement.backend, placement.cards}, settings, placement, capture_size, module_bytes_per_flow);
}

// A batch has to hold the largest frame.
Plan make_live_plan(EngineSettings settings, const Placement& placement, bool is_inline, u64 module_bytes_per_flow) {
  constexpr u64 endless = u64{1} << 50;
  const u64 usual_size = placement.backend == Backend::gpu ? 64 * mib : settings.thread_count() * u64{mib};
  if (settings.batch_size == 0)
    settings.batch_size = lesser(usual_size / (is_inline ? 4 : 1), budget_of(settings, placement, endless) / 96);
  settings.batch_size = greater<u64>(settings.batch_size, 256 * kib);
  // A small batch is all launches, for which lanes would wait on each other.
  if (is_inline && settings.gpu_lanes == 0) settings.gpu_lanes = 1;
  return divide_memory({.backend = placement.backend, .cards = placement.cards, .is_live = true}, settings, placement,
                       endless, module_bytes_per_flow);
}

}  // namespace baleen
