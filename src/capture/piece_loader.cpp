#include "capture/piece_loader.hpp"

#include <atomic>
#include <future>
#include <vector>

namespace baleen {

PieceLoader::PieceLoader(Backend backend, u32 threads, u32 largest_piece) : part_size_{lesser(largest_piece, 2 * mib)} {
  if (backend == Backend::cpu) return;
  const u32 parts = (largest_piece - 1) / part_size_ + 1;
  while (couriers_.size() < lesser(threads, parts)) couriers_.emplace_back(2 * part_size_);
}

void PieceLoader::load(const CaptureBytes& source, u64 offset, Span<u8> target, bool spares_cores) {
  if (couriers_.empty()) return source.read(offset, target);

  std::unique_lock turn{turn_};
  std::atomic<u32> next{0};
  const u32 card = selected_card(Backend::gpu);
  const auto carry = [&](Courier& courier) {
    select_card(Backend::gpu, card);
    const std::scoped_lock lock{courier.busy};
    // One half of the staging buffer is read into while the other is on its way.
    for (u32 half = 0, start = 0; (start = next.fetch_add(part_size_)) < target.size(); half ^= 1) {
      const Span<u8> part = target.slice(start, part_size_);
      u8* staged = courier.staging.data() + u64{half} * part_size_;
      try {
        source.read(offset + start, {staged, part.size()});
      } catch (...) {
        courier.executor.wait();  // the next piece would overwrite the part that is on its way
        throw;
      }
      courier.executor.wait();
      courier.executor.copy(part.data(), staged, part.size());
    }
    courier.executor.wait();
  };
  std::vector<std::future<void>> others;
  for (size_t i = 1; i < (spares_cores ? (couriers_.size() + 2) / 3 : couriers_.size()); ++i) {
    others.push_back(std::async(std::launch::async, carry, std::ref(couriers_[i])));
  }
  carry(couriers_.front());
  turn.unlock();  // all parts are taken, so the next piece's threads start while these end
  for (auto& other : others) other.get();
}

}  // namespace baleen
