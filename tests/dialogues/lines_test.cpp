#include "proto/dialogue/lines.hpp"

#include <gtest/gtest.h>

#include "support/random.hpp"

namespace baleen::test {
namespace {

TEST(Lines, ThatStartWithAByteAreFoundWhereverTheTextLies) {
  Random random{1};
  std::string text;
  while (text.size() < 4000)
    text += random.text(random.pick({0U, 1U, 7U, 63U, 200U})) + random.pick({"\n", "\n", ".", ".", "\n."});
  for (size_t from = 0; from < text.size(); ++from) {
    const std::string_view rest = std::string_view{text}.substr(from, random.below(700));
    ASSERT_EQ(find_line_feed_before(bytes_of(rest), '.'), std::min(rest.find("\n."), rest.size())) << "from " << from;
  }
}

}  // namespace
}  // namespace baleen::test
