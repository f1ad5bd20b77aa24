#include "modules/detect/early_writer.hpp"

#include <gtest/gtest.h>

#include <thread>

#include "base/error.hpp"

namespace baleen::test {
namespace {

struct SlowSink final : LogSink {
  void write(std::span<LogEntry> entries) override {
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
    if (is_full) throw Error("the disk is full");
    largest_part = greater(largest_part, entries.size());
    for (const LogEntry& entry : entries) marks.push_back(entry.packed_details);
  }

  bool is_full = false;
  size_t largest_part = 0;
  std::vector<const u8*> marks;
};

void write_early_or_last(const std::vector<u8>& marks, LogSink& sink) {
  std::vector<LogEntry> entries;
  std::vector<LogEntry> spare;
  EarlyWriter writer{sink, spare};
  for (const u8& mark : marks) {
    writer.offer(entries);
    entries.push_back({nullptr, &mark});
  }
  writer.finish();
  sink.write(entries);
}

TEST(EarlyWriter, KeepsTheOrderAndBoundsWhatWaitsForASlowSink) {
  const std::vector<u8> marks(400'000);
  SlowSink sink;
  write_early_or_last(marks, sink);
  ASSERT_EQ(sink.marks.size(), marks.size());
  for (size_t i = 0; i < marks.size(); ++i) ASSERT_EQ(sink.marks[i], &marks[i]);
  EXPECT_LE(sink.largest_part, 132 * kib);
}

TEST(EarlyWriter, HandsOnTheSinksFailure) {
  SlowSink sink;
  sink.is_full = true;
  std::vector<LogEntry> entries(40'000);
  std::vector<LogEntry> spare;
  EarlyWriter writer{sink, spare};
  writer.offer(entries);
  EXPECT_TRUE(entries.empty());
  EXPECT_THROW(writer.finish(), Error);
}

}  // namespace
}  // namespace baleen::test
