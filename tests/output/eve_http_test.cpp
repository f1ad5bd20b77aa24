#include "output/eve_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(EveHttp);

TEST_P(EveHttp, PairsARequestWithItsResponse) {
  options.output.eve[0].http = EveHttpSettings{.extended = true};
  const Traffic traffic = conversation(
      {"GET /a?b HTTP/1.1\r\nHost: Shop.Test:81\r\nUser-Agent: u\r\nReferer: r\r\n\r\n",
       "HTTP/1.1 302 Found\r\nLocation: /c\r\nContent-Type: text/html; x\r\nContent-Length: 3\r\n\r\nabc"});
  EXPECT_EQ(records_in(run("", traffic), "http").at(0).at("http"), Json::parse(R"({
      "hostname": "shop.test", "http_port": 81, "url": "/a?b", "http_user_agent": "u", "http_refer": "r",
      "http_content_type": "text/html", "http_method": "GET", "protocol": "HTTP/1.1", "status": 302,
      "redirect": "/c", "length": 3})"));
  options.output.eve[0].http = EveHttpSettings{.all_request_headers = true, .headers = {"location"}};
  EXPECT_EQ(
      columns(run("", traffic), "http", {"/http/status", "/http/request_headers/2/name", "/http/response_headers"}),
      R"(- Referer [{"name":"Location","value":"/c"}])");
}

TEST_P(EveHttp, KeepsPipelinedRequestsInOrder) {
  options.output.eve[0].http = EveHttpSettings{.extended = true};
  options.engine.batch_size = 4 * kib;
  std::string requests;
  std::string responses;
  std::string expected;
  for (u32 i = 0; i < 100; ++i) {
    const std::string number = std::to_string(i);
    requests += i == 50 ? http_post("/50", "form") : http_get("/" + number);
    if (i < 98) responses += http_ok(std::string(i, 'x'));
    expected += (i == 0 ? "" : ", ") + number + " /" + number + ' ' + (i < 98 ? number : "0");
  }
  EXPECT_EQ(columns(run("", conversation({requests, responses})), "http", {"/tx_id", "/http/url", "/http/length"}),
            expected);
}

TEST_P(EveHttp, CountsARequestThatWaitedTooLong) {
  options.output.eve[0].http.emplace();
  options.engine.flow.stream_depth = 0;
  const Inspection seen = run("", conversation({http_post("/big", std::string(3 * mib, 'x')), http_ok("")}));
  EXPECT_EQ(records_in(seen, "http").size(), 1U);
  EXPECT_EQ(seen.counts[Counter::request_forgotten], 1U);
}

TEST_P(EveHttp, WritesAnyBytesAsJson) {
  options.output.eve[0].http.emplace();
  const Inspection seen =
      run("", conversation({http_get("/\"\\\x1b\xff") + http_get("/é\xc2\x9b") + http_get("/\xed\xa0\x80")}));
  EXPECT_EQ(columns(seen, "http", {"/http/url"}), "/\"\\\x1b\\xff, /é\xc2\x9b, /\\xed\\xa0\\x80");
  EXPECT_EQ(seen.eve.find_first_of("\x1b\x9b"), std::string::npos);
}

TEST_P(EveHttp, DescribesFiles) {
  options.output.eve[0].files = EveFileSettings{{"md5"}};
  options.output.eve[0].http = EveHttpSettings{.extended = true};
  options.proto.http.response.limit = 1000;
  const std::string form =
      "--b\r\nContent-Disposition: form-data; name=n\r\n\r\nv\r\n"
      "--b\r\nContent-Disposition: form-data; filename=\"up.txt\"\r\n\r\nabc\r\n--b--\r\n";
  const Inspection seen =
      run("", conversation({http_get("/a%20b?q"), http_ok_chunked(packed("abc"), 5, "Content-Encoding: gzip\r\n"),
                            http_post("/", form, "Content-Type: multipart/form-data; boundary=b\r\n"),
                            http_ok(std::string(5000, 'x'), "Content-Disposition: attachment; filename=big.bin\r\n")}));
  EXPECT_EQ(columns(seen, "fileinfo", {"/fileinfo/filename", "/fileinfo/size", "/fileinfo/state", "/fileinfo/md5"}),
            "/a b 3 CLOSED 900150983cd24fb0d6963f7d28e17f72, up.txt 3 CLOSED 900150983cd24fb0d6963f7d28e17f72, "
            "big.bin 1000 TRUNCATED -");
  EXPECT_EQ(records_in(seen, "http").at(1).at("http").at("length"), 5000);
}

TEST_P(EveHttp, JoinsRangesFromSeveralFlows) {
  options.output.eve[0].files.emplace();
  Traffic traffic;
  u16 port = 1000;
  for (const std::string range : {"3-5", "0-2", "0-2", "6-8"}) {
    Connection{traffic, {.source_port = ++port}}
        .open()
        .send(from_client, http_get("/f"))
        .send(from_server,
              "HTTP/1.1 206 Partial\r\nContent-Range: bytes " + range + "/9\r\nContent-Length: 3\r\n\r\nabc")
        .close();
  }
  EXPECT_EQ(columns(run("", traffic), "fileinfo", {"/fileinfo/start", "/fileinfo/size"}), "3 3, 0 3, 0 3, 6 3, - 9");
}

TEST_P(EveHttp, MarksAFileWithAGap) {
  options.output.eve[0].files.emplace();
  Traffic traffic;
  Connection{traffic}
      .open()
      .send(from_client, http_get("/f"))
      .send(from_server, "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc")
      .lose(from_server, 3)
      .send(from_server, "ghi")
      .close();
  EXPECT_EQ(columns(run("", traffic), "fileinfo", {"/fileinfo/gaps", "/fileinfo/state", "/fileinfo/size"}),
            "true TRUNCATED 9");
}

}  // namespace
}  // namespace baleen::test
