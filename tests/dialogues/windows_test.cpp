#include "dialogues/dialogue_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Smb);
BALEEN_ENGINE_SUITE(Dcerpc);
BALEEN_ENGINE_SUITE(Kerberos);

std::string interface_test(const std::string& rest = "") {
  return "dcerpc.iface:" + std::string{rpc_interface} + rest + ';';
}

// clang-format off
TEST_P(Smb, NamesSharesUsersAndFiles) {
  const Traffic traffic = talk(turns_of({smb2_negotiate(), smb2_logon(1, "CORP", "robin"),
      smb2_tree_connect(2, "\\\\host\\share", 5, false), smb2_tree_connect(3, "\\\\host\\IPC$", 6, true),
      smb2_create(4, 5, "caf\xe9", 'f'), smb2_read(5, 5, 'f', 0, "ab"), smb2_read(6, 5, 'f', 2, "cd"), smb2_close(7, 5, 'f')}));
  expect_alerts(traffic, "alert smb", {
      {1, is("smb.ntlmssp_user", "robin") + is("smb.ntlmssp_domain", "CORP")},
      {1, is("smb.share", "\\\\host\\share")},
      {1, is("smb.named_pipe", "\\\\host\\IPC$")},
      {1, "flow:to_client;" + is("file.name", "café") + is("file.data", "abcd") + "filesize:4;"},
      {7, "flow:to_server; smb.version:2;"},
      {0, "smb.version:1;"}});
  const Inspection seen = logs_of(traffic, options);
  EXPECT_EQ(columns(seen, "smb", {"/smb/dialect", "/smb/share_type", "/smb/filename"}),
            "3.11 - -, 3.11 - -, 3.11 FILE -, 3.11 PIPE -, 3.11 - café, 3.11 - café, 3.11 - -");
  EXPECT_EQ(columns(seen, "fileinfo", {"/fileinfo/md5", "/smb/share"}), "e2fc714c4727ee9395f324cd2e7f331f \\\\host\\share");
}

TEST_P(Smb, FollowsAFileThroughACompound) {
  const std::vector<SmbExchange> parts{smb2_create(1, 5, "a.bin", 'f'), smb2_write(2, 5, '\xff', 0, "abc"), smb2_close(3, 5, '\xff')};
  expect_alerts(talk({smb2_compound({parts[0].request, parts[1].request, parts[2].request}),
                      smb2_compound({parts[0].response, parts[1].response, parts[2].response})}),
                "alert smb", {{1, is("file.name", "a.bin") + is("file.data", "abc") + "filesize:3;"}});
  expect_alerts(talk({smb2_compound({parts[0].request, parts[1].request}), smb2_compound({parts[0].response, parts[1].response}),
                      smb2_write(3, 5, 'f', 3, "d").request + smb2_close(4, 5, 'f').request}),
                "alert smb", {{1, is("file.data", "abcd") + "filesize:4;"}});
}

TEST_P(Smb, KeepsFilesThatTakeTurnsApart) {
  expect_alerts(talk(turns_of({smb2_create(1, 5, "a", 'a'), smb2_create(2, 5, "b", 'b'), smb2_write(3, 5, 'a', 0, "one"),
                               smb2_write(4, 5, 'b', 0, "two"), smb2_write(5, 5, 'a', 3, "-1"), smb2_write(6, 5, 'b', 9, "-2"),
                               smb2_close(7, 5, 'a'), smb2_close(8, 5, 'b')})), "alert smb", {
      {1, is("file.name", "a") + is("file.data", "one-1")},
      {1, is("file.name", "b") + R"(file.data; content:"-2"; offset:9; depth:2;)"},
      {1, "filesize:5;"}});  // the other has a hole
}

TEST_P(Smb, PutsThePartsOfAFileInOrder) {
  const std::string file = "MZ" + std::string(70'000, 'x') + "0123456789";
  const auto part = [&](u64 message, size_t from, size_t to) { return smb2_read(message, 5, 'a', from, file.substr(from, to - from)); };
  const Traffic traffic = talk(turns_of({smb2_create(1, 5, "a", 'a'), part(2, 70'007, 70'012), part(3, 9, 70'005), part(4, 0, 9),
                                         part(5, 70'005, 70'007), smb2_close(6, 5, 'a')}));
  for (const u32 batch_size : {0U, 4 * kib}) {
    options.engine.batch_size = batch_size;
    expect_alerts(traffic, "alert smb", {
        {1, R"(file.data; content:"MZ"; startswith;)"},
        {0, R"(file.data; content:"x"; startswith;)"},
        {1, R"(file.data; content:"x0123456789";)"},
        {1, "filesize:70012;"},
        {0, "app-layer-event:smb.file_overlap;"}});
    EXPECT_EQ(columns(logs_of(traffic, options), "fileinfo", {"/fileinfo/size", "/fileinfo/state"}), "70012 CLOSED");
  }
}

TEST_P(Smb, InspectsWhatOverwritesAFile) {
  expect_alerts(talk(turns_of({smb2_create(1, 5, "a", 'a'), smb2_write(2, 5, 'a', 0, "harmless"), smb2_write(3, 5, 'a', 0, "MZ"), smb2_close(4, 5, 'a')})),
                "alert smb", {{1, R"(file.data; content:"MZ"; startswith;)"}, {1, "filesize:8;"}, {1, "app-layer-event:smb.file_overlap;"}});
}

TEST_P(Smb, ForgetsPipesThatAreClosed) {
  std::vector<SmbExchange> exchanges{smb2_tree_connect(1, "ipc", 6, true), smb2_create(2, 5, "kept", 'a')};
  for (u64 i = 0; i < 1100; ++i) {
    exchanges.insert(exchanges.end(), {smb2_create(10 + 3 * i, 6, "pipe", 'p'), smb2_write(11 + 3 * i, 6, 'p', 0, rpc_bind(1, static_cast<u16>(i))),
                                       smb2_close(12 + 3 * i, 6, 'p')});
  }
  exchanges.push_back(smb2_write(3, 5, 'a', 0, "abc"));
  const Inspection seen = run(rule(1, "alert smb", is("file.name", "kept")), talk(turns_of(exchanges)));
  EXPECT_EQ(seen.count(1), 1U);
  EXPECT_EQ(seen.skipped(), "");
}

TEST_P(Smb, AwaitsNoAnswerToACancel) {
  constexpr size_t command_at = 16;
  Turns turns;
  for (u64 i = 0; i < 1100; ++i) {
    turns.insert(turns.end(), {smb2_close(i, 5, 'a').request, ""});
    turns[2 * i][command_at] = 12;
  }
  expect_alerts(talk(turns), "alert smb", {{0, "app-layer-event:smb.too_many_transactions;"}, {1100, "flow:to_server; smb.version:2;"}});
}

TEST_P(Smb, IsPickedUpWithinAMessage) {
  for (const std::string& rest : {std::string{"the end of a write"}, std::string(1, '\0')}) {
    expect_alerts(talk({rest + smb2_tree_connect(3, "later", 6, false).request}, 1400, 445), "alert smb",
                  {{1, is("smb.share", "later")}, {0, "app-layer-event:smb.malformed_data;"}});
  }
}

TEST_P(Smb, HasNoDepthOnItsOwnPorts) {
  std::vector<SmbExchange> exchanges{smb2_create(1, 5, "a", 'a')};
  for (u32 i = 0; i < 3; ++i) exchanges.push_back(smb2_write(2 + i, 5, 'a', u64{i} * 600'000, std::string(600'000, 'x')));
  exchanges.insert(exchanges.end(), {smb2_write(8, 5, 'a', 1'800'000, "NEEDLE"), smb2_close(9, 5, 'a')});
  const std::string needle = R"(file.data; content:"NEEDLE";)";
  expect_alerts(talk(turns_of(exchanges), 30'000, 445), "alert smb", {{1, needle}, {1, "filesize:1800006;"}});
  expect_alerts(talk(turns_of(exchanges), 30'000), "alert smb", {{0, needle}, {0, "filesize:<2000000;"}, {1, "filesize:>1000000;"}});
}

TEST_P(Smb, FindsTheNextMessageAfterAGap) {
  const std::string write = smb2_write(2, 5, 'a', 0, std::string(3000, 'x') + "NEEDLE").request;
  for (const u32 lost_from : {2, 1000}) {
    Traffic traffic;
    Connection{traffic, to_port(445)}.open().send(from_client, smb2_create(1, 5, "a", 'a').request)
        .send(from_client, write.substr(0, lost_from)).lose(from_client, 500).send(from_client, write.substr(lost_from + 500))
        .send(from_client, smb2_tree_connect(3, "later", 6, false).request).close();
    expect_alerts(traffic, "alert smb", {{lost_from == 2 ? 0U : 1U, R"(file.data; content:"NEEDLE";)"}, {1, is("smb.share", "later")}});
  }
}

TEST_P(Smb, CountsWhatIsEncrypted) {
  const Inspection seen = run("", talk({sized(4, hex("fd534d42") + std::string(96, 'x'))}));
  EXPECT_EQ(seen.skipped(), "encrypted=100");
  EXPECT_EQ(run("", talk({hex("00ffffff fd534d42") + std::string(96, 'x')}, 30)).skipped(), "encrypted=100");
}

TEST_P(Dcerpc, KnowsEachCallsInterface) {
  const Traffic traffic = talk({rpc_bind(1, 4), rpc_bind_ack(1), rpc_bind(2, 5), rpc_bind_ack(2, 2),
                                rpc_request(3, 4, 9, "one") + rpc_request(4, 5, 10, "two"), rpc_response(4, "b") + rpc_response(3, "a")});
  expect_alerts(traffic, "alert dcerpc", {
      {1, "flow:to_server;" + interface_test()},
      {1, "flow:to_server;" + interface_test(",=1,any_frag")},
      {0, interface_test(",>1")},
      {1, "flow:to_server;" + interface_test(",>=1")},
      {0, interface_test(",!=1")},
      {2, "flow:to_server; dcerpc.opnum:1,2,3,4,5,6,7,8-10;"},
      {1, R"(flow:to_client; dcerpc.opnum:9; dcerpc.stub_data; content:"a"; offset:8;)"},
      {0, R"(dcerpc.opnum:9; dcerpc.stub_data; content:"two";)"}});
  EXPECT_EQ(columns(logs_of(traffic, options), "dcerpc", {"/dcerpc/call_id", "/dcerpc/response", "/dcerpc/interfaces/0/ack_result"}),
            "1 BINDACK 0, 2 BINDACK 2, 3 RESPONSE 0, 4 RESPONSE -");
}

TEST_P(Dcerpc, ForgetsABindThatIsRefused) {
  std::string refusal = rpc_bind_ack(1);
  refusal[2] = 13;
  expect_alerts(talk({rpc_bind(1, 4), refusal, rpc_request(2, 4, 9, "one")}), "alert dcerpc", {{0, interface_test()}});
}

TEST_P(Dcerpc, ShowsAPacketsStubWhole) {
  expect_alerts(talk({rpc_request(1, 0, 9, "EARLY" + std::string(4000, 'x') + "LATE")}, 500), "alert dcerpc",
                {{0, R"(dcerpc.stub_data; content:"EARLY"; content:!"LATE";)"}, {1, R"(dcerpc.stub_data; content:"LATE";)"}});
}

TEST_P(Dcerpc, ReadsNumbersInTheOrderOfTheCall) {
  for (const bool big : {false, true}) {
    expect_alerts(talk({rpc_bind(1, 1, big) + rpc_request(2, 1, 9, hex(big ? "0102" : "0201"), 3, big)}), "alert tcp",
                  {{1, interface_test() + "dce_opnum:9; dce_stub_data; byte_test:2,=,0x0102,0,dce;"}});
  }
}

TEST_P(Dcerpc, JoinsFragmentsOverUdp) {
  const Route route = to_port(135);
  const Traffic traffic = traffic_of({udp_frame(rpc_datagram(0, 9, "NEE", 4), route), udp_frame(rpc_datagram(0, 9, "DLE", 6), route),
                                      udp_frame(rpc_datagram(2, 9, "ok"), route.reversed())});
  expect_alerts(traffic, "alert udp", {{1, interface_test(",=1") + "dce_opnum:9;" + is("dce_stub_data", "NEEDLE")},
                                       {1, "flow:to_client;" + is("dce_stub_data", "ok")}});
  EXPECT_EQ(columns(logs_of(traffic, options), "dcerpc", {"/dcerpc/req/frag_cnt", "/dcerpc/seqnum", "/dcerpc/rpc_version"}), "2 9 4.0");
}

TEST_P(Dcerpc, TakesSnortsSpelling) {
  expect_alerts(talk({rpc_bind(1, 0) + rpc_request(2, 0, 9, "abc")}), "alert tcp", {
      {1, "dce_iface:uuid " + std::string{rpc_interface} + R"(, version 1; dce_opnum:"3 8-9"; dce_stub_data; content:"b",offset 1;)"}});
}

TEST_P(Kerberos, GivesNamesErrorsAndCiphers) {
  Traffic traffic = talk({sized(4, kerberos_request("robin")), sized(4, kerberos_reply("robin", 18, 23))}, 3);
  traffic.add(udp_frame(kerberos_request("other"), to_port(88)));
  traffic.add(udp_frame(kerberos_error(25), to_port(88).reversed()));
  expect_alerts(traffic, "alert krb5", {
      {2, "krb5_msg_type:10;"},
      {1, "krb5_err_code:25;"},
      {1, is("krb5.cname", "robin") + is("krb5.sname", "krbtgt")},
      {1, "krb5.ticket_encryption:weak;"},
      {1, "krb5.ticket_encryption:17, rc4-hmac;"},
      {0, "krb5.ticket_encryption:!weak;"},
      {0, "app-layer-event:krb5.weak_encryption;"}});
  EXPECT_EQ(columns(logs_of(traffic, options), "krb5", {"/krb5/msg_type", "/krb5/cname", "/krb5/failed_request"}),
            "KRB_AS_REQ robin -, KRB_AS_REP robin -, KRB_AS_REQ other -, KRB_ERROR <empty> KRB_AS_REQ");
}
// clang-format on

}  // namespace
}  // namespace baleen::test
