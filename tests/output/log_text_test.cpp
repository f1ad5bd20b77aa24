#include "modules/log_text.hpp"

#include <gtest/gtest.h>

namespace baleen::test {
namespace {

TEST(LogText, ControlsOfBothRangesAreSpelledOut) {
  EXPECT_EQ(printable("a\n\x1b[ \xc2\x9b \xc2\xa9 \xc4\x9b"), "a\\x0a\\x1b[ \\xc2\\x9b \xc2\xa9 \xc4\x9b");
}

}  // namespace
}  // namespace baleen::test
