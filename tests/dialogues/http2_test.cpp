#include "dialogues/dialogue_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Http2);

std::string opening(const std::string& frames) {
  return std::string{http2_preface} + http2_frame(4, 0, 0, "") + frames;
}
std::string whole_request(u32 stream, const std::string& block) { return http2_frame(1, 5, stream, block); }

// clang-format off
TEST_P(Http2, DecodesTheExamplesOfRfc7541) {  // appendix C.4
  const Traffic traffic = talk({opening(whole_request(1, hex("828684418cf1e3c2e5f23a6ba0ab90f4ff")) +
                                        whole_request(3, hex("828684be5886a8eb10649cbf")) +
                                        whole_request(5, hex("828785bf408825a849e95ba97d7f8925a849e95bb8e8b4bf")))});
  expect_alerts(traffic, "alert http", {
      {3, is("http.host", "www.example.com") + is("http.method", "GET")},
      {1, is("http.request_header", "cache-control: no-cache")},
      {1, is("http.header", ":method: GET\r\n:scheme: https\r\n:path: /index.html\r\n:authority: www.example.com\r\ncustom-key: custom-value\r\n")},
      {2, is("http.request_line", "GET / HTTP/2\r\n")},
      {0, "app-layer-event:http2.invalid_header;"}});
  expect_alerts(traffic, "alert http1", {{0, is("http.method", "GET")}});
}

TEST_P(Http2, EvictsTheOldestHeaders) {
  // Each of the three takes 34 of the table's 70 bytes.
  const Traffic traffic = talk({opening(whole_request(1, hex("3f27") + hpack({"a: 1", "b: 2", "c: 3"})) + whole_request(3, hex("bebfc0")))});
  expect_alerts(traffic, "alert http2", {
      {1, is("http.header_names", "\r\nc\r\nb\r\n\r\n")},
      {1, "http2.size_update:70;"},
      {1, "app-layer-event:http2.invalid_header;"}});
}

TEST_P(Http2, JoinsABlockAndKeepsStreamsApart) {
  const std::string block = hpack({":method: POST", ":path: /%61", "cookie: a=1", "cookie: b=2", "user-agent: probe", "user-agent: two"});
  const Traffic traffic = talk({
      opening(http2_frame(1, 0x28, 1, hex("01 00000000 0f") + block.substr(0, 9) + '.') + http2_frame(9, 4, 1, block.substr(9)) +
              http2_frame(1, 4, 3, hpack({":method: PUT"})) + http2_frame(0, 0, 1, "on") + http2_frame(0, 1, 3, "two") + http2_frame(0, 1, 1, "e")),
      http2_frame(1, 4, 1, hpack({":status: 103"})) + http2_frame(1, 5, 1, hpack({":status: 404", "server: s"})) + http2_frame(3, 0, 3, hex("00000008"))});
  expect_alerts(traffic, "alert http", {
      {1, is("http.uri", "/%61") + is("http.uri.raw", "/%61") + is("http.cookie", "a=1, b=2") + is("http.user_agent", "probe, two")},
      {1, is("http.method", "POST") + is("http.request_body", "one")},
      {1, is("http.method", "PUT") + is("file.data", "two")},
      {1, is("http.stat_code", "404") + is("http.server", "s")},
      {1, "http2.priority:15;"},
      {1, "http2.errorcode:CANCEL; http2.frametype:RSTSTREAM;"}});
  EXPECT_EQ(columns(logs_of(traffic, options), "http", {"/http/http2/stream_id", "/http/status", "/http/http2/response/error_code"}),
            "1 404 -, 3 - CANCEL");
}

TEST_P(Http2, CountsTheSettingsThatItDoesNotRead) {
  const Traffic traffic = talk({opening(http2_frame(4, 0, 0, std::string(258 * 6, '\1')))});
  EXPECT_EQ(run(rule(1, "alert http2", "http2.settings:SETTINGS_ENABLE_PUSH;"), traffic).counts[Counter::dialogue_unparsed], 12);
}

TEST_P(Http2, TestsASettingWithItsOwnValue) {
  expect_alerts(talk({opening(http2_frame(4, 0, 0, hex("0001 00000005 0003 00000064")))}), "alert http2", {
      {1, "http2.settings:SETTINGS_MAX_CONCURRENT_STREAMS>99;"},
      {1, "http2.settings:SETTINGS_HEADER_TABLE_SIZE;"},
      {0, "http2.settings:SETTINGS_HEADER_TABLE_SIZE>99;"},
      {0, "http2.settings:SETTINGS_ENABLE_PUSH;"}});
}

TEST_P(Http2, ShowsALateResetAndAnUnknownFrame) {
  expect_alerts(talk({opening(whole_request(1, hex("82"))), http2_frame(1, 5, 1, hex("88")), http2_frame(3, 0, 1, hex("00000008")) + http2_frame(10, 0, 0, "")}),
                "alert http2", {{1, "http2.errorcode:CANCEL;"}, {1, "http2.frametype:10;"}, {0, "app-layer-event:http2.invalid_frame_length;"}});
}

TEST_P(Http2, RaisesAnEventOnceForAStream) {
  const Traffic traffic = talk({opening(http2_frame(1, 4, 1, hex("82")) + repeated(http2_frame(2, 0, 1, ""), 50))}, 40);
  expect_alerts(traffic, "alert http2", {{1, "app-layer-event:http2.invalid_frame_length;"}});
}

TEST_P(Http2, BoundsWhatATableMultiplies) {
  std::string frames = whole_request(1, hex("40 01 61 7f a1 1e") + std::string(4000, 'x'));
  for (u32 stream = 3; stream < 3000; stream += 2) frames += whole_request(stream, repeated(hex("be"), 20));
  options.engine.memory = gib;
  const Inspection seen = run(rule(1, "alert http2", R"(http.header; content:"never";)"), talk({opening(frames)}, 60'000));
  EXPECT_GT(seen.counts[Counter::dialogue_unparsed], 0U) << seen.skipped();
}

TEST_P(Http2, LooksBackOverManyTinyFrames) {
  for (const u32 lead : {2040, 2044, 2047}) {
    std::string frames = http2_frame(1, 4, 1, hex("83"));
    for (const char byte : std::string(lead, 'x') + "NEEDLE" + std::string(20, 'x')) frames += http2_frame(0, 0, 1, {&byte, 1});
    expect_alerts(talk({opening(frames)}, 10), "alert http2", {{1, R"(file.data; content:"NEEDLE";)"}});
  }
}

TEST_P(Http2, CountsOnlyTheBytesThatComeOfAFrameTooLong) {
  const Traffic traffic = talk({opening(hex("ffffff 01 04 00000001") + std::string(100, 'x'))}, 30);
  EXPECT_EQ(run(rule(1, "alert http2", is("http.method", "GET")), traffic).skipped(), "http_unparsed=100");
}

TEST_P(Http2, FollowsAnUpgrade) {
  const Traffic traffic = talk({http_get("/first", "Upgrade: h2c\r\n"),
      "HTTP/1.1 101 Switching\r\nUpgrade:h2c\r\n\r\n" + http2_frame(4, 0, 0, "") + http2_frame(1, 4, 1, hex("88")) + http2_frame(0, 1, 1, "body"),
      opening(whole_request(3, hpack({":path: /second"})))});
  expect_alerts(traffic, "alert http", {{1, is("http.uri", "/first")}, {1, is("file.data", "body")}, {1, is("http.uri", "/second")}});
}

TEST_P(Http2, ARequestThatAnUpgradeLeftUnansweredIsLoggedAsItself) {
  options.output.eve.front().http.emplace();
  const Traffic traffic = talk({http_get("/first", "Upgrade: h2c\r\n") + http_get("/unanswered"),
      "HTTP/1.1 101 Switching\r\nUpgrade: h2c\r\n\r\n" + http2_frame(4, 0, 0, ""), opening(whole_request(3, hex("82")))});
  EXPECT_NE(run(rule(1, "alert http2", ""), traffic).eve.find(R"("url":"/unanswered")"), std::string::npos);
}

TEST_P(Http2, CrossesAGapWithinData) {
  const std::string upload = opening(http2_frame(1, 4, 1, hex("83")) + http2_frame(0, 1, 1, std::string(100, 'x') + "NEEDLE"));
  Traffic traffic;
  Connection{traffic}.open().send(from_client, upload.substr(0, 80)).lose(from_client, 20).send(from_client, upload.substr(100))
      .send(from_client, whole_request(3, hex("82"))).close();
  expect_alerts(traffic, "alert http2", {{1, R"(http.request_body; content:"NEEDLE"; offset:100;)"}, {1, is("http.method", "GET")}});
}
// clang-format on

}  // namespace
}  // namespace baleen::test
