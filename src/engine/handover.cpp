#include "engine/handover.hpp"

namespace baleen {

template <class Ready>
void Handover::wait(std::condition_variable& changed, std::unique_lock<std::mutex>& lock, const Ready& ready) {
  changed.wait(lock, [&] { return failure_ || ready(); });
  if (failure_) throw Stopped{};
}

void Handover::await_turn(u64 piece) {
  std::unique_lock lock{mutex_};
  wait(fronts_, lock, [&] { return turn_ == piece; });
}

void Handover::pass_turn() {
  const std::scoped_lock lock{mutex_};
  ++turn_;
  fronts_.notify_all();
}

void Handover::publish(u64 number, Batch batch) {
  std::unique_lock lock{mutex_};
  entries_[number] = {std::move(batch), std::vector<LaneResult>(lanes_), lanes_};
  published_.notify_all();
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
  if (--entry.lanes_left == 0) finished_.notify_one();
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
  fronts_.notify_all();
}

void Handover::fail(std::exception_ptr failure) {
  const std::scoped_lock lock{mutex_};
  if (!failure_) failure_ = std::move(failure);
  for (std::condition_variable* changed : {&fronts_, &published_, &finished_}) changed->notify_all();
}

void Handover::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace baleen
