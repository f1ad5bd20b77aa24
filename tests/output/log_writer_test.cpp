#include <gmock/gmock.h>

#include "output/log_writer.hpp"

#include <gtest/gtest.h>

#include <fstream>

#include "base/error.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

void add_numbers(LogWriter& writer, LogFile& file, size_t first, size_t count) {
  std::vector<std::string> texts(4);
  writer.add(file, count, texts.size(), [&](size_t thread, size_t part) -> std::string_view {
    return texts[thread] = std::to_string(first + part) + '\n';
  });
}

TEST(LogWriter, KeepsTheOrderOfMorePartsThanItQueues) {
  const ScratchFolder folder;
  LogFile file{folder.path(""), {.path = "numbers"}};
  LogWriter writer;
  add_numbers(writer, file, 0, 1000);
  add_numbers(writer, file, 1000, 1);
  writer.flush();
  std::ifstream lines{folder.path("numbers")};
  size_t count = 0;
  for (size_t number = 0; lines >> number;) ASSERT_EQ(number, count++);
  EXPECT_EQ(count, 1001);
}

TEST(LogWriter, AFullDiskFailsEveryLaterCall) {
  LogFile file{"/dev", {.path = "full"}};
  LogWriter writer;
  EXPECT_THROW(add_numbers(writer, file, 0, 1000), Error);
  EXPECT_THROW(writer.flush(), Error);
}

}  // namespace
}  // namespace baleen::test
