#include "replay/replay.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "capture/ports/interface.hpp"

namespace baleen {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// Gives how many were not sent. A sender that has fallen behind sends all that is due at once.
u64 send_share(const FrameSender& sender, const Schedule::Share& share, Clock::time_point start, double offset) {
  u64 unsent = 0;
  for (auto next = share.seconds.begin(); next != share.seconds.end();) {
    const double now = Seconds{Clock::now() - start}.count() - offset;
    const auto end = std::upper_bound(next, next + std::min<i64>(share.seconds.end() - next, 256), now);
    if (end == next) std::this_thread::sleep_for(Seconds{*next - now});
    unsent += sender.send(std::span{share.frames}.subspan(next - share.seconds.begin(), end - next));
    next = end;
  }
  return unsent;
}

}  // namespace

ReplayResult replay(const CaptureList& captures, const ReplaySettings& settings) {
  const NetworkInterface interface{settings.interface};
  std::vector<FrameSender> senders;
  while (senders.size() < settings.threads) senders.emplace_back(interface);
  const Schedule schedule{captures, settings.pace, settings.threads};

  const Clock::time_point start = Clock::now();
  std::vector<std::future<u64>> threads;
  for (u32 i = 0; i < settings.threads; ++i) {
    threads.push_back(std::async(std::launch::async, [&, i] {
      u64 unsent = 0;
      for (u32 round = 0; round < settings.rounds; ++round)
        unsent += send_share(senders[i], schedule.shares()[i], start, round * schedule.seconds());
      return unsent;
    }));
  }
  u64 unsent = 0;
  for (std::future<u64>& thread : threads) unsent += thread.get();
  return {schedule.packets() * settings.rounds, schedule.bytes() * settings.rounds, unsent,
          Seconds{Clock::now() - start}.count(), schedule.seconds() * settings.rounds};
}

}  // namespace baleen
