#include "engine_test.hpp"
#include "exec/workspace.hpp"
#include "proto/plain_headers_stage.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(PlainHeaders);

TEST_P(PlainHeaders, AreThoseThatAreFoundLineByLine) {
  Random random{1};
  std::string text;
  while (text.size() < 20'000) {
    text += random.one_in(12) ? random.pick({"", "Content-Length", "content-ENCODING", "Transfer-Encoding", "Expect"})
                              : random.pick({"a", "Cookie", "Content-Type", "TE", " Expect", "ETag"});
    text += random.text(random.pick({0U, 0U, 1U, 9U, 23U, 60U, 900U})) + random.pick({"\r\n", "\n"});
  }
  text += "Unfinished";

  Workspace work{GetParam(), mib};
  const Span<u8> placed = work.allocate<u8>(static_cast<u32>(text.size()));
  work.copy(placed.data(), text.data(), text.size());
  const FindPlainHeaders stage{placed, work.allocate<http::Lines>(placed.size())};
  work.for_each(placed.size(), stage);
  std::vector<http::Lines> found;
  work.download(stage.found, found);

  for (u32 from = 0; from < text.size(); ++from) {
    const std::string_view rest = std::string_view{text}.substr(from);
    http::Lines wanted;
    while (!http::may_frame_message(bytes_of(rest.substr(wanted.size))) && rest.find('\n', wanted.size) < rest.size())
      wanted = {wanted.count + 1, static_cast<u32>(rest.find('\n', wanted.size)) + 1};
    ASSERT_EQ(std::pair(found[from].count, found[from].size), std::pair(wanted.count, wanted.size)) << "from " << from;
  }
}

// The connection is long enough to get a team, and a wrong length would swallow the next request.
TEST_P(PlainHeaders, DoNotHideTheFramingOfALongConnection) {
  Random random{2};
  const auto filler = [&] {
    std::string lines;
    for (u32 count = random.below(30); count > 0; --count) lines += "Cookie: " + random.text(random.below(90)) + "\r\n";
    return lines;
  };
  std::vector<std::string> messages;
  for (u32 i = 0; i < 50; ++i) {
    messages.push_back("POST /p HTTP/1.1\r\n" + filler() + "Content-Length: 4\r\n" + filler() + "\r\nping");
    messages.push_back("HTTP/1.1 200 OK\r\n" + filler() + "Transfer-Encoding: chunked\r\n" + filler() +
                       "\r\n4\r\npong\r\n0\r\n\r\n");
  }
  expect_alerts(conversation(messages), "alert http",
                {{50, is("http.request_body", "ping")}, {50, "flow:to_client; " + is("file.data", "pong")}});
}

TEST_P(PlainHeaders, NorDoStrayLinesHideTheRequestAfterAGap) {
  Random random{3};
  Traffic traffic;
  Connection connection{traffic};
  connection.open().send(from_client, http_get("/first"));
  u64 stray_bytes = 0;
  for (u32 i = 0; i < 40; ++i) {
    std::string stray;
    for (u32 count = 1 + random.below(60); count > 0; --count)
      stray += random.pick({"X-Filler: ", "GETS ", " GET ", "a", "POSTS"}) + random.text(random.below(70)) +
               random.pick({"\r\n", "\n"});
    stray_bytes += stray.size();
    connection.lose(from_client, 10).send(from_client, stray + http_get("/found"), 9000);
  }
  connection.close();
  const Inspection seen = run(rule(1, "alert http", is("http.uri", "/found")), traffic);
  EXPECT_EQ(seen.count(1), 40);
  EXPECT_EQ(seen.counts[Counter::http_unparsed], stray_bytes);
}

}  // namespace
}  // namespace baleen::test
