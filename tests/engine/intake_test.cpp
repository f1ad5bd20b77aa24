#include "engine/live/intake.hpp"

#include <gtest/gtest.h>

#include <future>

namespace baleen::test {
namespace {

class SilentQueue final : public PacketQueue {
 public:
  Span<u8> memory() const override { return {}; }
  int descriptor() const override { return -1; }
  void start() override {}
  void stop() override {}
  u32 receive(std::span<Held> /*places*/) override { return 0; }
  u32 release(std::span<const Held> /*frames*/) override { return 0; }
  double fill() const override { return 0; }
  u64 kernel_drops() override { return 0; }
};

// The test stands for the queue's thread and for the one lane. No deadline comes within it.
class ClosingOfBatches : public testing::Test {
 public:
  void arrive(double fill) {
    Intake::Source& source = intake_.source(0);
    source.backlog[source.backlog.end()] = {{bytes_of("frame"), wall_clock_us()}};
    intake_.report(source, {.received = 1, .fill = fill});
  }

  // Of the next batch; 0 if it stays open.
  u32 packets_within(std::chrono::milliseconds patience) {
    if (!next_.valid())
      next_ = std::async(std::launch::async, [&] { return intake_.take([](const Intake::Take&) {}); });
    return next_.wait_for(patience) == std::future_status::ready ? next_.get().value_or(Intake::Take{}).packets : 0;
  }
  u32 packets_soon() { return packets_within(std::chrono::seconds{20}); }
  bool stays_open() { return packets_within(std::chrono::milliseconds{30}) == 0; }
  void near_end(u64 batch) { intake_.near_end(batch); }

  void TearDown() override { intake_.abort(); }

 private:
  static std::vector<Port> one_port() {
    std::vector<Port> ports(1);
    ports[0].queues.push_back(std::make_unique<SilentQueue>());
    return ports;
  }

  std::vector<Port> ports_ = one_port();
  Intake intake_{ports_, {.max_latency_us = 600 * microseconds_per_second}, {.piece_size = mib, .batch_packets = 100}};
  std::future<std::optional<Intake::Take>> next_;
};

TEST_F(ClosingOfBatches, AQuarterFullRingEndsTheWaitForTheDeadline) {
  arrive(0.2);
  EXPECT_TRUE(stays_open());
  arrive(0.3);
  EXPECT_EQ(packets_soon(), 2);
}

TEST_F(ClosingOfBatches, AQuarterFullRingQueuesNoBatchForBusyLanes) {
  arrive(0.3);
  ASSERT_EQ(packets_soon(), 1);
  arrive(0.3);
  EXPECT_TRUE(stays_open());
  arrive(0.4);
  near_end(0);
  EXPECT_EQ(packets_soon(), 2);
}

TEST_F(ClosingOfBatches, AHalfFullRingWaitsForNothing) {
  arrive(0.3);
  ASSERT_EQ(packets_soon(), 1);
  arrive(0.5);
  EXPECT_EQ(packets_soon(), 1);
}

}  // namespace
}  // namespace baleen::test
