#include "engine/handover.hpp"

namespace baleen {

template <class Ready>
void Handover::wait(News& changed, std::unique_lock<std::mutex>& lock, const Ready& ready) {
  while (!failure_ && !ready()) changed.await(lock);
  if (failure_) throw Stopped{};
}

void Handover::await_turn(u64 piece) {
  std::unique_lock lock{mutex_};
  wait(fronts_, lock, [&] { return turn_ == piece; });
}

void Handover::pass_turn() {
  const std::scoped_lock lock{mutex_};
  ++turn_;
  fronts_.tell();
}

void Handover::publish(u64 number, Batch batch) {
  std::unique_lock lock{mutex_};
  entries_[number] = {std::move(batch), std::vector<LaneResult>(lanes_), lanes_};
  published_.tell();
  wait(fronts_, lock, [&] { return !entries_.contains(number); });
}

const Batch& Handover::await_batch(u64 number) {
  std::unique_lock lock{mutex_};
  wait(published_, lock, [&] { return entries_.contains(number); });
  return entries_.at(number).batch;
}

void Handover::finish(u64 number, u32 lane, LaneResult result) {
  const std::scoped_lock lock{mutex_};
  Entry& entry = entries_.at(number);
  entry.results[lane] = std::move(result);
  if (--entry.lanes_left == 0) finished_.tell();
}

Handover::Finished Handover::await_results(u64 number) {
  std::unique_lock lock{mutex_};
  wait(finished_, lock, [&] { return entries_.contains(number) && entries_.at(number).lanes_left == 0; });
  Entry& entry = entries_.at(number);
  return {std::move(entry.results), entry.batch};
}

void Handover::retire(u64 number) {
  const std::scoped_lock lock{mutex_};
  entries_.erase(number);
  fronts_.tell();
}

void Handover::fail(std::exception_ptr failure) {
  const std::scoped_lock lock{mutex_};
  if (!failure_) failure_ = std::move(failure);
  for (News* changed : {&fronts_, &published_, &finished_}) changed->tell();
}

void Handover::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace baleen
