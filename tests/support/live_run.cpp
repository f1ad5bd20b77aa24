#include "support/live_run.hpp"

#include <sys/eventfd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "capture/ports/ring_slot.hpp"
#include "capture/ports/sockets.hpp"
#include "cli/detection.hpp"
#include "engine/engine.hpp"
#include "modules/detect/detect_module.hpp"
#include "support/logs_in_memory.hpp"

namespace baleen::test {
namespace {

// A frame's token is its index in the traffic.
class MemoryQueue final : public PacketQueue {
 public:
  MemoryQueue(const Traffic& traffic, u32 index, const LiveRun::Shape& shape) : room_{shape.room} {
    constexpr u32 lead = 2;  // as in the kernel's rings, where it is the IP header that is aligned
    const auto slot_of = [&](u32 i) { return round_up<u32>(lead + traffic.frames[i].bytes.size(), shape.slot_size); };
    u32 size = 1;
    for (u32 i = index; i < traffic.frames.size(); i += shape.queues) size += slot_of(i);
    memory_ = {round_up(size, 4 * kib), "make a ring"};
    for (u32 i = index, at = lead; i < traffic.frames.size(); at += slot_of(i), i += shape.queues) {
      const auto& [bytes, time_us] = traffic.frames[i];
      const Span<u8> frame = memory().slice(at, bytes.size());
      std::ranges::copy(bytes, frame.begin());
      frames_.push_back({{frame, time_us, frame.size(), ethernet_link}, i});
    }
  }

  void offer_up_to(u32 end) {
    offered_ = std::ranges::lower_bound(frames_, end, {}, &Held::token) - frames_.begin();
    eventfd_write(*bell_, 1);
  }
  bool is_done() const { return released_ == offered_; }
  const std::vector<u32>& blocked() const { return blocked_; }

  Span<u8> memory() const override { return memory_.bytes(); }
  int descriptor() const override { return *bell_; }
  void start() override {}
  void stop() override {}

  u32 receive(std::span<Held> places) override {
    const auto count =
        std::min<u32>({static_cast<u32>(places.size()), offered_ - received_, room_ - (received_ - released_)});
    std::ranges::copy(std::span{frames_}.subspan(received_, count), places.begin());
    received_ += count;
    return count;
  }

  u32 release(std::span<const Held> frames) override {
    for (const Held& held : frames) {
      if (held.token != frames_.at(released_).token) throw Error("a frame left out of turn");
      if (held.is_blocked) blocked_.push_back(held.token + 1);
      ++released_;
    }
    return 0;
  }

  double fill() const override { return static_cast<double>(received_ - released_) / room_; }
  u64 kernel_drops() override { return 0; }

 private:
  u32 room_;
  Mapping memory_;
  Descriptor bell_{eventfd(0, EFD_NONBLOCK)};
  std::vector<Held> frames_;
  std::vector<u32> blocked_;
  std::atomic<u32> offered_ = 0;
  u32 received_ = 0;
  std::atomic<u32> released_ = 0;
};

std::vector<Port> memory_ports(const Traffic& traffic, const LiveRun::Shape& shape) {
  std::vector<Port> ports;
  Port& port = ports.emplace_back(Port{.name = "memory", .filter = {shape.filter, true}});
  for (u32 i = 0; i < shape.queues; ++i) port.queues.push_back(std::make_unique<MemoryQueue>(traffic, i, shape));
  return ports;
}

LiveSettings live_settings_of(const Options& options) {
  LiveSettings live = options.live;
  live.blocks = options.prevention.is_on;
  live.ports = {{.interface = "memory", .forwards_to = live.blocks ? "other" : ""}};
  return live;
}

}  // namespace

Traffic just_now(Traffic traffic) {
  for (u64 time_us = wall_clock_us() - traffic.frames.size(); TimedFrame& frame : traffic.frames)
    frame.time_us = time_us++;
  return traffic;
}

namespace {

Plan plan_for(const Options& options, const Placement& placement, const DetectModule& detect) {
  Plan plan = make_live_plan(options.engine, placement, options.prevention.is_on, detect.bytes_per_flow());
  if (options.alter_plan) options.alter_plan(plan);
  return plan;
}

}  // namespace

struct LiveRun::Parts {
  Parts(const std::string& rules, const Traffic& traffic, const Options& given, const Shape& shape)
      : options{given},
        placement{choose_placement(options.engine)},
        ports{memory_ports(traffic, shape)},
        logs{options.output.eve.front(), facts_of(sources.emplace_back(compile_all(rules, options))), seen},
        detect{place_newest(), detect_settings_of(options), logs},
        plan{plan_for(options, placement, detect)},
        engine{options.engine, plan, {&detect}},
        intake{ports, live_settings_of(options), plan} {}

  const PlacedRules& place_newest() { return placed.emplace_back(sources.back(), placement.backend, placement.cards); }
  MemoryQueue& queue(size_t index) const { return static_cast<MemoryQueue&>(*ports[0].queues[index]); }

  // Not before the first frames are there, or the queues would say that none so old is still to come.
  void run_until(const std::function<bool()>& is_done) {
    if (!result.valid()) {
      result = std::async(std::launch::async, [this] {
        return engine.run(intake,
                          [this](const RunResult& /*so_far*/, bool was_revised) { revisions += was_revised ? 1 : 0; });
      });
    }
    while (!is_done()) {
      if (result.wait_for(std::chrono::milliseconds{1}) == std::future_status::ready) result.get();
    }
  }

  Options options;
  Placement placement;
  std::vector<Port> ports;
  std::deque<RuleSet> sources;
  std::deque<PlacedRules> placed;
  Inspection seen;
  LogsInMemory logs;
  DetectModule detect;
  Plan plan;
  Engine engine;
  Intake intake;
  u32 sent = 0;
  std::atomic<u32> revisions = 0;
  std::future<RunResult> result;
};

LiveRun::LiveRun(const std::string& rules, const Traffic& traffic, const Options& options, const Shape& shape)
    : parts_{std::make_unique<Parts>(rules, traffic, options, shape)} {}

LiveRun::~LiveRun() { parts_->intake.stop(); }

void LiveRun::send(u32 frames) {
  const size_t queues = parts_->ports[0].queues.size();
  parts_->sent += frames;
  for (size_t i = 0; i < queues; ++i) parts_->queue(i).offer_up_to(parts_->sent);
  for (size_t i = 0; i < queues; ++i) parts_->run_until([&] { return parts_->queue(i).is_done(); });
}

void LiveRun::reload(const std::string& rules) {
  parts_->sources.push_back(compile_all(rules, parts_->options));
  RuleChange change = parts_->detect.prepare_change(parts_->place_newest());
  parts_->intake.revise(&change);
  parts_->run_until([&] { return parts_->revisions + 1 == parts_->sources.size(); });
}

Inspection LiveRun::finish() {
  send(max_u32 / 2);
  parts_->intake.stop();
  parts_->seen.counts = parts_->result.get().counts;
  return parts_->seen;
}

std::string LiveRun::blocked() const {
  std::string text;
  for (size_t i = 0; i < parts_->ports[0].queues.size(); ++i) {
    for (const u32 number : parts_->queue(i).blocked()) text += (text.empty() ? "" : " ") + std::to_string(number);
  }
  return text;
}

PortCounts LiveRun::counts() const { return parts_->intake.counts().front(); }

}  // namespace baleen::test
