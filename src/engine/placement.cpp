#include "engine/placement.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "exec/device_fault.hpp"

namespace baleen {
namespace {

// About what a core inspects in the half second that CUDA and its memory take to set up.
constexpr u64 bytes_while_cuda_starts = 32 * u64{mib};

// Up to this load for each core, the CPU holds a packet for less time than a GPU does.
constexpr u64 megabits_quicker_on_a_core = 60;

// Every card gets the same budget, so one that is nearly taken would starve the others.
void leave_out_the_poor(std::vector<Card>& cards) {
  u64 most = 0;
  for (const Card& card : cards) most = greater(most, card.device.free_memory);
  for (Card& card : cards) {
    if (card.fault.empty() && card.device.free_memory < most / 2)
      card.fault = "it has less than half the free memory of another; --gpus can name it";
  }
}

Placement on_gpus([[maybe_unused]] std::vector<u32> wanted) {
  if constexpr (gpu::built) {
    const u32 count = gpu::device_count();
    const bool named = !wanted.empty();
    for (u32 card = 0; !named && card < lesser(count, EngineSettings::most_gpus); ++card) wanted.push_back(card);
    std::vector<Card> cards;
    for (const u32 number : wanted) {
      Card& card = cards.emplace_back();
      card.number = number;
      try {
        if (number >= count) throw Error(fmt::format("the last card is number {}", count - 1));
        card.device = gpu::open_device(number);
      } catch (const Error& error) {
        card.fault = error.what();
      }
    }
    Placement placement = on_cards(std::move(cards), named);
    for (const u32 card : placement.cards) {
      gpu::select_device(card);
      for (const u32 peer : placement.cards) {
        if (peer != card) gpu::reach_peer(peer);
      }
    }
    gpu::select_device(placement.cards.front());
    return placement;
  }
  throw Error("this build has no CUDA");
}

}  // namespace

Placement on_cpu(std::string reason) {
  u64 memory = static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * static_cast<u64>(sysconf(_SC_PAGESIZE));
  if (u64 of_container = 0; std::ifstream{"/sys/fs/cgroup/memory.max"} >> of_container)
    memory = lesser(memory, of_container);
  return {Backend::cpu, std::move(reason), memory};
}

Placement on_cards(std::vector<Card> cards, bool named) {
  if (!named) leave_out_the_poor(cards);
  Placement placement{Backend::gpu, "", max_u64, {}};
  for (const Card& card : cards) {
    if (!card.fault.empty()) {
      placement.unused_cards.push_back(fmt::format("card {}: {}", card.number, card.fault));
      continue;
    }
    const auto uses = static_cast<u64>(std::ranges::count(cards, card.number, &Card::number));
    placement.available_memory = lesser(placement.available_memory, card.device.free_memory / uses);
    placement.detail += (placement.cards.empty() ? "" : ", ") + card.device.name;
    placement.cards.push_back(card.number);
  }
  if (placement.cards.empty() || (named && !placement.unused_cards.empty()))
    throw Error(fmt::format("{}", fmt::join(placement.unused_cards, "; ")));
  return placement;
}

Placement choose_placement(const EngineSettings& settings, u64 input_size) {
  const BackendChoice choice = settings.backend;
  if (choice == BackendChoice::cpu) return on_cpu("that was asked for");
  if (choice == BackendChoice::automatic && input_size / settings.thread_count() < bytes_while_cuda_starts)
    return on_cpu("the capture is too small to repay starting a GPU");
  try {
    return on_gpus(settings.gpus);
  } catch (const Error& error) {
    const std::string reason = std::string{"no GPU can be used: "} + error.what();
    if (choice == BackendChoice::gpu) throw DeviceFault(reason);
    return on_cpu(reason);
  }
}

Placement choose_live_placement(const EngineSettings& settings, u64 megabits) {
  if (settings.backend == BackendChoice::automatic && megabits != 0 &&
      megabits <= settings.thread_count() * megabits_quicker_on_a_core)
    return on_cpu("it judges packets sooner than a GPU at the links' speed");
  return choose_placement(settings);
}

}  // namespace baleen
