#include "dialogues/dialogue_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Ftp);

// clang-format off
TEST_P(Ftp, PairsCommandsWithTheirReplies) {
  const Traffic traffic = talk({"", "220 ready\r\n", "user guest\r\nFEAT\r\n", "331 more\r\n211-list\r\n200 inside\r\n211 end\r\n",
                                "PORT 10,0,0,1,4,1\r\n", "200 ok\r\n", "EPRT |1|10.9.9.9|77|\r\n", "200 ok\r\n"});
  expect_alerts(traffic, "alert ftp", {
      {1, is("ftp.command", "USER") + is("ftp.command_data", "guest")},
      {1, is("ftp.reply", "inside") + is("ftp.completion_code", "211")},
      {1, "flow:to_server; ftp.dynamic_port:1025; ftp.mode:active;"},
      {0, "ftp.mode:passive;"},
      {1, R"(ftpbounce; ftp.command; content:"EPRT";)"},
      {1, "ftpbounce;"},
      {4, "ftp.reply_received:yes;"}});
  EXPECT_EQ(columns(logs_of(traffic, options), "ftp", {"/ftp/command", "/ftp/completion_code/0", "/ftp/dynamic_port"}),
            "- 220 -, USER 331 -, FEAT 200 -, PORT 200 1025, EPRT 200 77");
}

TEST_P(Ftp, IsNotPop3) {
  EXPECT_EQ(columns(logs_of(talk({"", "+OK ready\r\n", "USER guest\r\n", "+OK\r\n"}), options), "flow", {"/app_proto"}), "failed");
}

TEST_P(Ftp, CutsALongLineAndGoesOn) {
  expect_alerts(talk({"USER " + std::string(5000, 'a') + "\r\nPASS b\r\n", "331 more\r\n"}), "alert ftp", {
      {1, "ftp.command_data; bsize:4091;"},
      {1, "app-layer-event:ftp.request_command_too_long;"},
      {1, is("ftp.command", "PASS")}});
}

TEST_P(Ftp, FollowsItsDataConnectionsWithinABatchAndAcrossBatches) {
  Traffic traffic;
  add_ftp_transfer(traffic, {.source_port = 1000}, 5000, "RETR down.bin", "a download");
  add_ftp_transfer(traffic, {.source_port = 1001}, 5000, "STOR up.bin", std::string(9000, 'x') + "an upload");
  add_ftp_transfer(traffic, {.source_port = 1002}, 5001, "LIST", "a listing");
  for (const u32 batch_size : {0U, 4 * kib}) {
    options.engine.batch_size = batch_size;
    expect_alerts(traffic, "alert ftp-data", {
        {1, "flow:to_client; ftpdata_command:retr;" + is("file.name", "down.bin") + is("file.data", "a download")},
        {1, R"(flow:to_server; ftpdata_command:stor; file.data; content:"upload"; offset:9000;)"},
        {1, R"(content:"a listing";)"},
        {0, R"(file.data; content:"listing";)"}});
  }
  const Inspection seen = logs_of(traffic, options);
  EXPECT_EQ(columns(seen, "fileinfo", {"/fileinfo/filename", "/fileinfo/size"}), "down.bin 10, up.bin 9009");
  EXPECT_EQ(records_in(seen, "ftp_data").at(0).at("parent_id"), records_in(seen, "ftp").at(0).at("flow_id"));
}

TEST_P(Ftp, ExpectsNoOtherHostAndNotForLong) {
  const auto protocol_of = [&](const std::string& client, u32 pause) {
    Traffic traffic = talk({"", "220 ready\r\n", "PASV\r\n", "227 (192,0,2,1,19,136)\r\n", "RETR a\r\n", "150 ok\r\n"}, 1400, 21);
    traffic.wait(pause);
    Connection{traffic, {client, "192.0.2.1", 1000, 5000}}.open().send(from_server, "data").close();
    return run(rule(1, "alert ftp-data", R"(content:"data";)"), traffic).count(1);
  };
  EXPECT_EQ(protocol_of("10.0.0.1", 20), 1U);
  EXPECT_EQ(protocol_of("10.0.0.2", 0), 0U);
  EXPECT_EQ(protocol_of("10.0.0.1", 40), 0U);
}

TEST_P(Ftp, HandsOnToTls) {
  expect_alerts(talk({"", "220 ready\r\n", "AUTH TLS\r\n", "234 go\r\n", tls_client_hello("a.test")}), "alert tcp",
                {{1, is("tls.sni", "a.test")}, {1, is("ftp.completion_code", "234")}});
}

TEST_P(Ftp, EndsACommandThatIsNeverAnswered) {
  expect_alerts(talk({"", "220 ready\r\n", "USER a\r\n"}), "alert ftp", {{1, "ftp.reply_received:no;"}});
}

TEST_P(Ftp, KnowsAFileThatTheDepthCuts) {
  options.engine.flow.stream_depth = 4000;
  Traffic traffic;
  add_ftp_transfer(traffic, {}, 5000, "RETR " + std::string(400, 'd') + "/a.exe", std::string(9000, 'x'));
  expect_alerts(traffic, "alert ftp-data", {{1, R"(file.name; content:"/a.exe"; endswith;)"}});
  EXPECT_EQ(columns(logs_of(traffic, options), "fileinfo", {"/fileinfo/state"}), "TRUNCATED");
}

TEST_P(Ftp, LetsABusyClientCrowdOutOnlyItself) {
  Traffic traffic = talk({"", "220 ready\r\n", "PASV\r\n", "227 (192,0,2,1,19,136)\r\n", "RETR a\r\n", "150 ok\r\n"}, 1400, 21);
  Connection busy{traffic, {"10.0.0.2", "192.0.2.1", 1000, 21}};
  busy.open().send(from_server, "220 ready\r\n");
  for (u32 i = 0; i < 4500; ++i) busy.send(from_client, "PORT 10,0,0,2,4,1\r\nRETR b\r\n").send(from_server, "200 ok\r\n550 no\r\n");
  Connection{traffic, {"10.0.0.1", "192.0.2.1", 1000, 5000}}.open().send(from_server, "data").close();
  EXPECT_EQ(run(rule(1, "alert ftp-data", is("file.name", "a")), traffic).count(1), 1U);
}
// clang-format on

}  // namespace
}  // namespace baleen::test
