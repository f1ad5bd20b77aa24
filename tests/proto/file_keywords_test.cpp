#include <gmock/gmock.h>

#include "output/eve_test.hpp"
#include "output/file_store.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

class Files : public EngineTest {
 protected:
  Files() { options.rules.sets.data_folder = folder.path(""); }

  ScratchFolder folder;
};
INSTANTIATE_TEST_SUITE_P(, Files, testing::Values(Backend::cpu, Backend::gpu), backend_name);

constexpr const char* abc_sha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

// The first two files are "abc", and the last is past a limit of 1,000 bytes.
Traffic three_files() {
  const std::string form =
      "--b\r\nContent-Disposition: form-data; name=n\r\n\r\nv\r\n"
      "--b\r\nContent-Disposition: form-data; filename=\"up.txt\"\r\n\r\nabc\r\n--b--\r\n";
  return conversation({http_get("/a%20b.PDF?q"), http_ok_chunked(packed("abc"), 5, "Content-Encoding: gzip\r\n"),
                       http_post("/", form, "Content-Type: multipart/form-data; boundary=b\r\n"),
                       http_ok(std::string(5000, 'x'), "Content-Disposition: attachment; filename=big.bin\r\n")});
}

// clang-format off
TEST_P(Files, HaveNamesAndSizes) {
  options.proto.http.response.limit = 1000;
  expect_alerts(three_files(), "alert http", {
      {1, is("file.name", "/a b.PDF")},
      {1, "flow:to_server; filename:\"UP.\";"},
      {1, "filename:\"big.bin\"; file.data; content:\"xxx\";"},
      {1, "fileext:\"pdf\";"},
      {0, "fileext:\"df\";"},
      {2, "fileext:!\"txt\";"},
      {2, "filesize:3;"},
      {2, "filesize:<2kb;"},
      {1, "filesize:>999;"},
      {3, "filestore;"}});
}

TEST_P(Files, HaveHashesIfTheyAreWhole) {
  folder.write("md5", "# known\r\n900150983CD24FB0D6963F7D28E17F72  abc.txt\r\n");
  folder.write("sha1", "a9993e364706816aba3e25717850c26c9cd0d89d\n");
  folder.write("sha256", abc_sha256);
  options.proto.http.response.limit = 1000;
  expect_alerts(three_files(), "alert http", {
      {2, "filemd5:md5;"}, {2, "filesha1:sha1;"}, {2, "filesha256:sha256;"}, {0, "filemd5:!md5;"}});
  expect_alerts(conversation({http_get("/"), "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc"}), "alert http",
                {{0, "filemd5:md5;"}, {1, "filesize:>2;"}});
  expect_alerts(conversation({http_get("/"), "HTTP/1.1 200 OK\r\n\r\nabcd"}), "alert http", {{1, "filemd5:!md5;"}});
  EXPECT_THROW(run(rule(1, "alert http", "filesha1:md5;"), {}), std::exception);
}
// clang-format on

TEST_P(Files, AreNamedByTheWholeParameter) {
  const auto upload = [](const std::string& parameters, const std::string& contents) {
    return conversation({http_post(
        "/", "--b\r\nContent-Disposition: form-data; " + parameters + "\r\n\r\n" + contents + "\r\n--b--\r\n",
        "Content-Type: multipart/form-data; x=\"boundary=a\"; boundary=b\r\n")});
  };
  const std::vector<RuleRow> named{{1, R"(fileext:"exe";)"}};
  for (const std::string parameters : {R"(filename="a\"b.exe")", R"(name="; filename=a.txt"; FileName = "b.exe")",
                                       "xfilename=a.txt; filename=b.exe; size=2", "name=f;\r\n filename=b.exe"}) {
    SCOPED_TRACE(parameters);
    expect_alerts(upload(parameters, "MZ"), "alert http", named);
    const std::string header = "Content-Disposition: attachment; " + parameters + "\r\n";
    expect_alerts(conversation({http_get("/"), http_ok("MZ", header)}), "alert http", named);
  }
  expect_alerts(upload("filename=b.exe", ""), "alert http", named);
  for (const char* parameters : {R"(name="filename=x.exe")", R"(filename="")"})
    expect_alerts(upload(parameters, "MZ"), "alert http", {{0, "filesize:2;"}});
}

TEST_P(Files, KeepTheirRequestsNameAcrossBatches) {
  const Traffic traffic = conversation(
      {http_get("/one") + http_get("/two"), http_ok(std::string(90'000, 'x')) + http_ok(std::string(90'000, 'y'))});
  options.engine.batch_size = 8 * kib;
  expect_alerts(traffic, "alert http",
                {{1, R"(filename:"/one"; filesize:90000; file.data; content:"x";)"},
                 {1, R"(filename:"/two"; filesize:90000; file.data; content:"y";)"},
                 {0, R"(filename:"/one"; file.data; content:"y";)"}});
}

TEST_P(Files, AreMarkedForTheStoreByRules) {
  options.output.eve[0].files.emplace();
  options.output.file_store.emplace();
  const auto stored = [&](const std::string& keywords) {
    return columns(run(rule(1, "alert http", keywords), three_files()), "fileinfo", {"/fileinfo/stored"});
  };
  EXPECT_EQ(stored(R"(fileext:"txt"; filestore; noalert;)"), "false, true, false");
  EXPECT_EQ(stored(R"(http.method; content:"POST"; filestore:response,tx;)"), "false, false, true");
  EXPECT_EQ(stored(R"(http.method; content:"GET"; filestore:both,flow;)"), "true, true, true");
}

TEST(FileStore, NamesAFileByItsHash) {
  const ScratchFolder folder;
  Details details{{.body_size = 3}};
  details[Part::body] = literal<"abc">();
  std::vector<u64> packed_details(details.packed_size() / sizeof(u64));
  details.pack(reinterpret_cast<u8*>(packed_details.data()), {});
  const Event event{.kind = Event::Kind::file, .to_server = false};
  const LogEntry entry{&event, reinterpret_cast<const u8*>(packed_details.data())};
  FileStore store{folder.path(""), {}};
  EXPECT_FALSE(store.offer(entry, false));
  EXPECT_TRUE(store.offer(entry, true));
  std::string contents;
  std::ifstream{folder.path("filestore/ba/") + abc_sha256} >> contents;
  EXPECT_EQ(contents, "abc");
  EXPECT_THROW(FileStore(folder.write("no folder", ""), {}).offer(entry, true), Error);
}

TEST_P(Files, BytesAfterAResponseHaveNoName) {
  Traffic traffic;
  Connection{traffic}
      .open()
      .send(from_client, http_get("/evil"))
      .send(from_server, http_ok("ok"))
      .send(from_server, "MZ more")
      .close();
  expect_alerts(traffic, "alert http",
                {{1, R"(file.name; content:"evil"; file.data; content:"ok";)"},
                 {0, R"(file.name; content:"evil"; file.data; content:"MZ";)"}});
}

}  // namespace
}  // namespace baleen::test
