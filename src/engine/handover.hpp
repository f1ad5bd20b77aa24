#pragma once

#include <exception>
#include <map>
#include <mutex>

#include "engine/batch.hpp"
#include "exec/news.hpp"

namespace baleen {

// Passes numbered batches from the fronts to every lane, and the lanes' results on to the reporter.
class Handover {
 public:
  // Thrown by every wait once any thread has failed.
  struct Stopped {};

  struct Finished {
    std::vector<LaneResult> results;
    const Batch& batch;  // until it is retired
  };

  explicit Handover(u32 lanes, News::Time awake_for = {})
      : lanes_{lanes}, published_{awake_for}, finished_{awake_for} {}

  // Pieces are indexed one after another.
  void await_turn(u64 piece);
  void pass_turn();

  // Returns once the batch is no longer needed.
  void publish(u64 number, Batch batch);

  const Batch& await_batch(u64 number);
  void finish(u64 number, u32 lane, LaneResult result);

  Finished await_results(u64 number);
  void retire(u64 number);

  void fail(std::exception_ptr failure);
  void rethrow_failure() const;

 private:
  struct Entry {
    Batch batch;
    std::vector<LaneResult> results;
    u32 lanes_left = 0;
  };

  template <class Ready>
  void wait(News& changed, std::unique_lock<std::mutex>& lock, const Ready& ready);

  u32 lanes_;
  std::mutex mutex_;
  News fronts_;
  News published_;
  News finished_;
  std::map<u64, Entry> entries_;
  u64 turn_ = 0;
  std::exception_ptr failure_;
};

}  // namespace baleen
