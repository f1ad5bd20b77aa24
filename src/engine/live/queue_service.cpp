#include "engine/live/queue_service.hpp"

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <algorithm>

#include "engine/live/blocked_datagrams.hpp"
#include "engine/live/rejection.hpp"

namespace baleen {

class QueueService {
  using Steady = std::chrono::steady_clock;

 public:
  QueueService(Intake& intake, Intake::Source& source)
      : intake_{intake},
        source_{source},
        queue_{source.queue},
        events_{checked(epoll_create1(EPOLL_CLOEXEC), "wait for packets")},
        at_once_{intake.settings().is_inline() ? 256U : 2048U} {
    // By edge, since a ring counts as readable for as long as any of it is held.
    for (const int descriptor : {queue_.descriptor(), *source.bell}) {
      epoll_event wanted{EPOLLIN | EPOLLET};
      checked(epoll_ctl(*events_, EPOLL_CTL_ADD, descriptor, &wanted), "wait for packets");
    }
  }

  void run() {
    std::optional<Steady::time_point> empty_from;  // after the stop: when nothing more can come
    for (Intake::Progress progress; !progress.is_drained;) {
      const Steady::time_point now = Steady::now();
      receive(progress);
      progress.is_drained = empty_from && now >= *empty_from && released_ == received_;
      // On a busy host, the timer that hands over a ring's last block can be very late.
      if (progress.is_drained && now < *empty_from + std::chrono::seconds{2} && queue_.is_owed_frames())
        progress.is_drained = false;
      if (progress.is_drained || now >= next_count_) count_drops(progress.counts, now);
      progress.fill = std::max(queue_.fill(), static_cast<double>(received_ - released_) / Backlog::capacity);
      const Intake::Orders orders = intake_.report(source_, progress);
      progress.counts = {};
      if (orders.aborts) return;
      if (orders.stops && !empty_from) {
        queue_.stop();
        empty_from = Steady::now() + std::chrono::microseconds{queue_.delay_us()};
      }
      if (released_ < orders.first_unsettled) {
        release(source_.backlog.stretch(released_, lesser(orders.first_unsettled, released_ + at_once_)),
                progress.counts);
      } else if (progress.received == 0 && !progress.is_drained) {
        wait(empty_from.has_value());
      }
    }
  }

 private:
  void receive(Intake::Progress& progress) {
    const u64 now_us = wall_clock_us();
    const std::span<Held> places =
        source_.backlog.stretch(received_, lesser(released_ + Backlog::capacity, received_ + at_once_));
    progress.received = queue_.receive(places);
    for (Held& held : places.first(progress.received)) {
      Record& record = held.record;
      record.interface = source_.interface;
      // Cores stamp frames a little out of turn. More than that is a clock that was set back.
      if (latest_us_ - record.time_us < microseconds_per_second / 10) record.time_us = latest_us_;
      latest_us_ = record.time_us;
      lap_ += std::exchange(last_frame_, record.frame.data()) > record.frame.data() ? 1 : 0;
      held.lap = lap_;
      held.packed_at = std::exchange(packed_, packed_ + packed_size(record.frame));
      held.is_filtered = !source_.port.filter.empty() && !source_.port.filter.takes(record);
      progress.counts.filtered += held.is_filtered ? 1 : 0;
    }
    received_ += progress.received;
    progress.counts.received = progress.received;
    const bool has_all = progress.received < places.size();
    progress.complete_us = has_all ? greater(latest_us_, now_us - queue_.delay_us()) : latest_us_;
  }

  // A reset follows the frames before it, or its receiver would not take it.
  void release(std::span<Held> frames, PortCounts& counts) {
    std::vector<Refusal> refusals;
    for (Held& held : frames) {
      blocked_datagrams_.apply(held);
      counts.blocked += held.is_blocked ? 1 : 0;
      if (held.rejection != Rejection::none) add_refusals(held, refusals);
    }
    counts.unsent += queue_.release(frames);
    for (const auto& [goes_back, frame] : refusals) {
      const Port::Send& send = goes_back ? source_.port.send_back : source_.port.send_on;
      ++(send && send(span_of(frame)) ? counts.rejected : counts.unsent);
    }
    const u64 now_us = wall_clock_us();
    for (const auto& bounds = PortCounts::delay_bounds_us; const Held& held : frames) {
      const u64 delay_us = now_us - lesser(now_us, held.record.time_us);
      ++counts.by_delay[std::ranges::lower_bound(bounds, delay_us) - bounds.begin()];
      counts.total_delay_us += delay_us;
    }
    counts.released += frames.size();
    released_ += frames.size();
  }

  void count_drops(PortCounts& counts, Steady::time_point now) {
    const u64 before = std::exchange(kernel_drops_, queue_.kernel_drops());
    counts.kernel_drops = kernel_drops_ - before;
    next_count_ = now + std::chrono::milliseconds{100};
  }

  // Where queues are merged, the others wait to hear that this one has nothing.
  void wait(bool is_stopping) const {
    const u64 for_others = std::clamp<u64>(intake_.settings().max_latency_us / 4000, 1, 100);
    std::array<epoll_event, 2> events{};
    epoll_wait(*events_, events.data(), events.size(), intake_.merges() || is_stopping ? for_others : 100);
  }

  Intake& intake_;
  Intake::Source& source_;
  PacketQueue& queue_;
  Descriptor events_;
  BlockedDatagrams blocked_datagrams_;
  u32 at_once_;
  u64 received_ = 0;
  u64 released_ = 0;
  u64 latest_us_ = 0;
  const u8* last_frame_ = nullptr;
  u32 lap_ = 0;
  u32 packed_ = 0;
  u64 kernel_drops_ = 0;
  Steady::time_point next_count_;
};

void serve_queue(Intake& intake, u32 queue) {
  Intake::Source& source = intake.source(queue);
  if (const auto& cores = source.port.near_cores) sched_setaffinity(0, sizeof *cores, &*cores);
  if (!source.service) source.service = std::make_shared<QueueService>(intake, source);
  source.service->run();
}

}  // namespace baleen
