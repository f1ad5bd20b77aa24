#pragma once

#include <any>
#include <functional>
#include <mutex>

#include "base/port_counts.hpp"
#include "capture/ports/port.hpp"
#include "engine/live/backlog.hpp"
#include "engine/plan.hpp"
#include "exec/news.hpp"

namespace baleen {

class QueueService;

// Gathers what the queues of a live sensor receive into batches, and gives their verdicts back. A thread serves each
// queue, and the fronts take the batches. Any thread may call it.
class Intake {
 public:
  // One of a port's queues.
  struct Source {
    const Port& port;
    PacketQueue& queue;
    u16 interface;
    Backlog backlog;
    Memory pinned_ring;
    Descriptor bell;  // rung when there is something to release, or to stop for
    PortCounts counts;
    u64 complete_us = 0;  // no frame with an earlier stamp is still to come
    double fill = 0;
    bool is_drained = false;
    std::shared_ptr<QueueService> service;  // outlasts an engine that fails
  };

  // Frames of one source. A batch may have several of each, in their order.
  struct Range {
    Source* source;
    u64 first;
    u64 end;
    u32 filtered;
  };

  struct Take {
    u64 number = 0;
    std::vector<Range> ranges;
    u32 packets = 0;  // to inspect
    u64 first_number = 1;
    u64 earliest_us = 0;
    u64 latest_us = 0;
    u32 clock = 0;
    bool ends_input = false;
    std::any revision;
  };

  using Bring = std::function<void(const Take&)>;

  // What a queue's thread has done since it last said so.
  struct Progress {
    u32 received = 0;
    u64 complete_us = 0;
    double fill = 0;
    bool is_drained = false;
    PortCounts counts;
  };

  struct Orders {
    u64 first_unsettled;
    bool stops;
    bool aborts;
  };

  Intake(const std::vector<Port>& ports, const LiveSettings& settings, const Plan& plan);

  const LiveSettings& settings() const { return settings_; }
  u32 interface_count() const { return static_cast<u32>(ports_.size()); }
  u32 queue_count() const { return static_cast<u32>(sources_.size()); }
  Source& source(u32 queue) { return sources_[queue]; }
  // Whether frames of several queues are put in the order of their stamps. Inline, no answer can overtake its cause.
  bool merges() const { return !settings_.is_inline() && sources_.size() > 1; }
  // How long the engine's threads wait for each other without sleeping.
  News::Time awake_for() const { return changed_.awake_for(); }

  // Has the queues take frames, which wait there until the engine runs.
  void start() const;
  std::vector<PortCounts> counts() const;
  // The next batch brings this to the modules.
  void revise(std::any revision);
  // What has been received is still inspected, and then the input ends.
  void stop();
  void abort();
  // After an abort, for another engine. Frames that have no verdict yet are waiting again, and a revision is forgotten.
  void resume(const Plan& plan);

  // For a queue's thread.
  Orders report(Source& source, const Progress& progress);

  // For the fronts. It waits until a batch is due, and gives none after the last. Batches are settled in their order.
  // While one gathers, `bring` is shown what it has so far, so that little is left to copy once it is due.
  std::optional<Take> take(const Bring& bring);
  // By each lane. The next batch is then made ready while they finish this one.
  void near_end(u64 batch);
  void settle(const Take& take);
  // Memory that lasts until all the frames of a batch have been released.
  u8* lend(const Take& take, u64 size);

 private:
  struct Loan {
    std::vector<Range> ranges;
    std::vector<u8> bytes;
  };

  struct Room {
    u32 bytes;
    u32 packets;
  };

  u64 horizon_us() const;
  u64 oldest_waiting_us() const;
  bool is_awaited() const;
  bool waits_in_ring_filled_to(double share) const;
  bool is_due(bool is_late) const;
  bool fits(u64 until_us, Room room) const;
  void follow(const Plan& plan);
  void bring_unlocked(std::unique_lock<std::mutex>& lock, const Bring& bring, const Take& take);
  void fill_take(Take& take, u64 oldest_us, u64 until_us);
  void ring_all() const;

  const std::vector<Port>& ports_;
  LiveSettings settings_;
  Room batch_room_{};
  Room instalment_{};
  u32 lanes_ = 0;
  std::deque<Source> sources_;

  std::mutex turn_;  // of the front that waits for the next batch
  mutable std::mutex mutex_;
  News changed_;
  std::deque<Loan> loans_;
  std::any revision_;
  u64 batches_ = 0;
  u64 settled_ = 0;
  u32 lanes_near_end_ = 0;  // of the latest batch
  Room room_left_{};        // in the next
  u64 packets_ = 0;
  u32 clock_ = 0;
  bool is_stopping_ = false;
  bool is_aborted_ = false;
  bool has_ended_ = false;
};

}  // namespace baleen
