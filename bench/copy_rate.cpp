#include <fmt/core.h>

#include <future>

#include "capture/piece_loader.hpp"
#include "engine/plan.hpp"
#include "tools.hpp"

namespace baleen::bench {
namespace {

// The engine's fronts, with all that follows the reading left out.
double seconds_to_copy(const CaptureFile& file, const Plan& plan) {
  std::deque<PieceLoader> loaders;
  std::deque<Buffer<u8>> pieces;
  for (u32 front = 0; front < plan.fronts; ++front) {
    select_card(plan.backend, plan.cards[plan.seat_of_front(front)]);
    if (front < plan.seats()) loaders.emplace_back(plan.backend, plan.readers_per_seat, plan.usual_piece_size);
    pieces.emplace_back(plan.backend, plan.usual_piece_size);
  }
  const auto copy_pieces = [&](u32 front) {
    select_card(plan.backend, plan.cards[plan.seat_of_front(front)]);
    for (u64 at = u64{front} * plan.usual_piece_size; at < file.size(); at += u64{plan.fronts} * plan.usual_piece_size)
      loaders[plan.seat_of_front(front)].load(
          file, at, pieces[front].span().first(lesser<u64>(plan.usual_piece_size, file.size() - at)));
  };
  const auto start = std::chrono::steady_clock::now();
  std::vector<std::future<void>> fronts;
  for (u32 front = 0; front < plan.fronts; ++front)
    fronts.push_back(std::async(std::launch::async, copy_pieces, front));
  for (std::future<void>& front : fronts) front.get();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

}  // namespace

void time_copy(const std::string& path, u32 repeats) {
  const CaptureFile file{path};
  const Plan plan = make_plan({}, choose_placement({}), file.size(), 0);
  for (u32 i = 0; i < repeats; ++i)
    fmt::print("{{\"to\": \"{}\", \"seconds\": {}}}\n", plan.backend == Backend::gpu ? "gpu" : "cpu",
               seconds_to_copy(file, plan));
}

}  // namespace baleen::bench
