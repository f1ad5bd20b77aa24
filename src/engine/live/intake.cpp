#include "engine/live/intake.hpp"

#include <sys/eventfd.h>

#include <algorithm>

#include "decode/packet.hpp"

namespace baleen {
namespace {

using namespace std::chrono_literals;

// With no packets a batch still goes this often, to end idle flows and to let the reporting thread do its chores.
constexpr auto idle_period = 100ms;

// Shares of a queue's room. From the first a batch does not wait for its deadline, from the second neither for the
// lanes nor for another queue, and from the third a sensor that fails open gives up on what is waiting. Batches that
// queue for the lanes hold their frames several times as long, which alone could keep a ring at the first.
constexpr double crowded = 0.25;
constexpr double pressed = 0.5;
constexpr double overloaded = 0.75;

// Only an operator who asks for so short a wait would give whole cores for it.
News::Time time_awake(const LiveSettings& settings, const Plan& plan) {
  return plan.backend == Backend::gpu && settings.max_latency_us <= 1000 ? 2ms : 0ms;
}

}  // namespace

Intake::Intake(const std::vector<Port>& ports, const LiveSettings& settings, const Plan& plan)
    : ports_{ports}, settings_{settings} {
  follow(plan);
  for (u16 interface = 0; const Port& port : ports) {
    for (const auto& queue : port.queues) {
      sources_.push_back({port, *queue, interface, Backlog{plan.backend},
                          plan.backend == Backend::gpu ? Memory::pin(queue->memory()) : Memory{},
                          Descriptor{checked(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC), "make an event")}});
    }
    ++interface;
  }
}

void Intake::follow(const Plan& plan) {
  room_left_ = batch_room_ = {plan.piece_size, plan.batch_packets};
  instalment_ = {plan.instalment_size, plan.batch_packets};
  lanes_ = plan.lanes;
  changed_.stay_awake_for(time_awake(settings_, plan));
}

void Intake::start() const {
  for (const Source& source : sources_) source.queue.start();
}

std::vector<PortCounts> Intake::counts() const {
  std::vector<PortCounts> by_port;
  for (const Port& port : ports_) by_port.push_back({port.name});
  const std::scoped_lock lock{mutex_};
  for (const Source& source : sources_) by_port[source.interface] += source.counts;
  return by_port;
}

void Intake::revise(std::any revision) {
  const std::scoped_lock lock{mutex_};
  revision_ = std::move(revision);
  changed_.tell();
}

void Intake::stop() {
  const std::scoped_lock lock{mutex_};
  is_stopping_ = true;
  ring_all();
}

void Intake::abort() {
  const std::scoped_lock lock{mutex_};
  is_aborted_ = true;
  ring_all();
  changed_.tell();
}

void Intake::resume(const Plan& plan) {
  const std::scoped_lock lock{mutex_};
  for (Source& source : sources_) {
    source.backlog.put_batches_back();
    source.is_drained = false;
  }
  follow(plan);
  revision_.reset();
  batches_ = settled_ = 0;
  is_aborted_ = has_ended_ = false;
}

void Intake::ring_all() const {
  for (const Source& source : sources_) eventfd_write(*source.bell, 1);
}

Intake::Orders Intake::report(Source& source, const Progress& progress) {
  const std::scoped_lock lock{mutex_};
  Backlog& backlog = source.backlog;
  const bool is_first = progress.received > 0 && backlog.waiting() == 0 && is_awaited();
  backlog.add(progress.received);
  source.counts += progress.counts;
  source.complete_us = progress.complete_us;
  source.fill = progress.fill;
  source.is_drained = progress.is_drained;
  if (settings_.fails_open && source.fill >= overloaded) {
    // They are marked, since they may be put back with the batches before them.
    for (u64 number = backlog.first_waiting(); number < backlog.end(); ++number)
      source.counts.bypassed += std::exchange(backlog[number].is_filtered, true) ? 0 : 1;
    backlog.skip_waiting();
  }
  const Orders orders{backlog.first_unsettled(), is_stopping_, is_aborted_};
  const bool is_news =
      is_first || is_stopping_ || (progress.received > 0 && (is_due(false) || !fits(max_u64, instalment_)));
  if (is_news) changed_.tell();
  return orders;
}

bool Intake::waits_in_ring_filled_to(double share) const {
  return std::ranges::any_of(
      sources_, [&](const Source& source) { return source.backlog.waiting() > 0 && source.fill >= share; });
}

bool Intake::is_due(bool is_late) const {
  return waits_in_ring_filled_to(pressed) || !fits(max_u64, room_left_) ||
         (is_awaited() && (is_late || waits_in_ring_filled_to(crowded)));
}

bool Intake::is_awaited() const { return settled_ == batches_ || lanes_near_end_ >= lanes_; }

u64 Intake::oldest_waiting_us() const {
  u64 oldest_us = max_u64;
  for (const Source& source : sources_) {
    if (const Backlog& backlog = source.backlog; backlog.waiting() > 0)
      oldest_us = lesser(oldest_us, backlog[backlog.first_waiting()].record.time_us);
  }
  return oldest_us;
}

// Whether the room holds all that is waiting and has a stamp up to then.
bool Intake::fits(u64 until_us, Room room) const {
  u64 bytes = 0;
  u64 packets = 0;
  for (const Source& source : sources_) {
    const Backlog& backlog = source.backlog;
    const u64 end = until_us == max_u64
                        ? backlog.end()
                        : backlog.end_of_those([&](u64 number) { return backlog[number].record.time_us <= until_us; });
    bytes += backlog.bytes_up_to(end);
    packets += end - backlog.first_waiting();
  }
  return bytes <= room.bytes && packets <= room.packets;
}

// Frames with later stamps wait, since another queue may yet bring earlier ones.
u64 Intake::horizon_us() const {
  u64 horizon = max_u64;
  for (const Source& source : sources_) {
    if (!merges() || source.fill >= pressed) return max_u64;
    if (!source.is_drained) horizon = lesser(horizon, source.complete_us);
  }
  return horizon;
}

// Until the lanes near the end of their work only a full batch follows. So a batch is as large as the load makes it,
// and no frame waits for more than the batch before its own.
std::optional<Intake::Take> Intake::take(const Bring& bring) {
  const std::scoped_lock turn{turn_};
  std::unique_lock lock{mutex_};
  const auto idle_from = std::chrono::steady_clock::now() + idle_period;
  Take take{batches_};
  for (;;) {
    if (is_aborted_ || has_ended_) return std::nullopt;
    const u64 now_us = wall_clock_us();
    const u64 waiting_us = oldest_waiting_us();
    const u64 oldest_us = take.ranges.empty() ? waiting_us : take.earliest_us;
    std::chrono::microseconds patience = idle_period;
    if (oldest_us == max_u64) {
      has_ended_ = take.ends_input = std::ranges::all_of(sources_, &Source::is_drained);
      if (has_ended_ || revision_.has_value() || std::chrono::steady_clock::now() >= idle_from) {
        clock_ = greater(clock_, second_of(now_us) - 1);
        break;
      }
    } else {
      const bool clock_was_set_back = oldest_us > now_us + microseconds_per_second / 10;
      const u64 until_us = clock_was_set_back ? max_u64 : horizon_us();
      const u64 due_us = clock_was_set_back || is_stopping_ ? 0 : oldest_us + settings_.max_latency_us;
      const bool closes = is_due(now_us >= due_us);
      const bool grows = waiting_us != max_u64 && waiting_us <= until_us && (closes || !fits(until_us, instalment_));
      if (grows) fill_take(take, waiting_us, until_us);
      if (closes && !take.ranges.empty()) break;
      if (grows) {
        bring_unlocked(lock, bring, take);
        continue;
      }
      if (closes || now_us < due_us)
        patience = std::min(patience, closes ? 500us : 1us * static_cast<i64>(due_us - now_us));
    }
    changed_.await(lock, patience);
  }
  take.first_number = std::exchange(packets_, packets_ + take.packets) + 1;
  take.clock = clock_;
  take.revision = std::exchange(revision_, {});
  ++batches_;
  lanes_near_end_ = 0;
  room_left_ = batch_room_;
  return take;
}

// No other front may go on from a batch that has failed half gathered, or its frames would be settled unseen.
void Intake::bring_unlocked(std::unique_lock<std::mutex>& lock, const Bring& bring, const Take& take) {
  lock.unlock();
  try {
    bring(take);
  } catch (...) {
    abort();
    throw;
  }
  lock.lock();
}

void Intake::fill_take(Take& take, u64 oldest_us, u64 until_us) {
  if (take.ranges.empty()) {
    take.earliest_us = oldest_us;
    take.clock = clock_ = greater(clock_, second_of(oldest_us));
  }
  if (!fits(until_us, room_left_)) {
    u64 too_late = lesser(until_us, oldest_us + max_u32);
    for (until_us = oldest_us; until_us + 1 < too_late;) {
      const u64 middle = until_us + (too_late - until_us) / 2;
      (fits(middle, room_left_) ? until_us : too_late) = middle;
    }
  }
  for (Source& source : sources_) {
    Backlog& backlog = source.backlog;
    Range range{&source, backlog.first_waiting()};
    range.end = backlog.end_of_those([&](u64 number) {
      return backlog[number].record.time_us <= until_us && number - range.first < room_left_.packets &&
             backlog.bytes_up_to(number + 1) <= room_left_.bytes;
    });
    if (range.end == range.first) continue;
    const bool may_have_filtered = source.counts.filtered + source.counts.bypassed != 0;
    for (u64 number = range.first; may_have_filtered && number < range.end; ++number)
      range.filtered += backlog[number].is_filtered ? 1 : 0;
    room_left_.bytes -= backlog.bytes_up_to(range.end);
    room_left_.packets -= range.end - range.first;
    take.packets += range.end - range.first - range.filtered;
    take.latest_us = greater(take.latest_us, backlog[range.end - 1].record.time_us);
    take.ranges.push_back(range);
    backlog.take_up_to(range.end);
  }
}

void Intake::near_end(u64 batch) {
  const std::scoped_lock lock{mutex_};
  if (batch + 1 == batches_ && ++lanes_near_end_ == lanes_) changed_.tell();
}

// Loans that are over go on to later batches, since fresh pages would cost more than the copy into them.
u8* Intake::lend(const Take& take, u64 size) {
  const auto is_released = [](const Range& range) { return range.source->counts.released >= range.end; };
  std::vector<u8> bytes;
  std::unique_lock lock{mutex_};
  if (!loans_.empty() && std::ranges::all_of(loans_.front().ranges, is_released)) {
    bytes = std::move(loans_.front().bytes);
    loans_.pop_front();
  }
  lock.unlock();
  if (bytes.size() < size) bytes = std::vector<u8>(size + size / 4);
  lock.lock();
  return loans_.emplace_back(Loan{take.ranges, std::move(bytes)}).bytes.data();
}

void Intake::settle(const Take& take) {
  {
    const std::scoped_lock lock{mutex_};
    for (const Range& range : take.ranges) range.source->backlog.settle_oldest_batch();
    ++settled_;
    changed_.tell();
  }
  for (const Range& range : take.ranges) eventfd_write(*range.source->bell, 1);
}

}  // namespace baleen
