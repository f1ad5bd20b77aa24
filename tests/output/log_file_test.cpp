#include "output/log_file.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

// The logs are a sensor's, and the pipe holds less than the long line.
class LogPipe : public testing::Test {
 public:
  LogPipe() { checked(mkfifo(folder_.path("pipe").c_str(), 0600), "make a pipe"); }

  LogFile open_log() const {
    return {folder_.path(""), {.path = "pipe"}, [](std::string_view /*warning*/) {}};
  }

  void open_reader() {
    reader_ = Descriptor{checked(open(folder_.path("pipe").c_str(), O_RDONLY | O_NONBLOCK), "read the pipe")};
    checked(fcntl(*reader_, F_SETPIPE_SZ, 64 * kib), "size the pipe");
  }

  const std::string& all_read() {
    std::string block(mib, '\0');
    return read_ += block.substr(0, std::max<ssize_t>(read(*reader_, block.data(), block.size()), 0));
  }

  static std::string long_line() { return std::string(80 * kib, 'x') + '\n'; }

 private:
  ScratchFolder folder_;
  Descriptor reader_;
  std::string read_;
};

TEST_F(LogPipe, NeedsNoReaderAtTheStart) {
  LogFile log = open_log();
  log.write("lost\n");
  open_reader();
  log.write("kept\n");
  EXPECT_EQ(all_read(), "kept\n");
  EXPECT_EQ(log.lost_lines(), 1);
}

TEST_F(LogPipe, FinishesAStalledLineAfterItIsReopened) {
  open_reader();
  LogFile log = open_log();
  log.write(long_line());
  ASSERT_LT(all_read().size(), long_line().size());
  log.reopen();
  log.write("next\n");
  EXPECT_TRUE(all_read() == long_line() + "next\n");
  EXPECT_EQ(log.lost_lines(), 0);
}

TEST_F(LogPipe, TakesNoLineOfAnotherLogInsideAStalledOne) {
  open_reader();
  LogFile one = open_log();
  LogFile other = open_log();
  one.write(long_line());
  ASSERT_LT(all_read().size(), long_line().size());
  other.write("other\n");
  EXPECT_TRUE(all_read() == long_line() + "other\n");
}

}  // namespace
}  // namespace baleen::test
