#include "dialogues/dialogue_test.hpp"
#include "proto/ssh/fields.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Ssh);
BALEEN_ENGINE_SUITE(Quic);

// clang-format off
TEST_P(Ssh, GivesBannersAndFingerprints) {
  const std::string keys = ssh_key_exchange_init() + ssh_record(21, "");
  const Traffic traffic = talk({"SSH-2.0-Client_1 note\r\n", "Welcome\r\nSSH-1.99-Server_2\n", keys, keys, "sealed"});
  const std::vector<RuleRow> rows{
      {1, "flow:to_server;" + is("ssh.proto", "2.0") + is("ssh.software", "Client_1")},
      {1, is("ssh.proto", "1.99")},
      {1, is("ssh.hassh.string", "kex;enc0;mac0;zip0") + is("ssh.hassh", "206d66342e79e27c4f1719a41d1f0bcf")},
      {1, is("ssh.hassh.server.string", "kex;enc1;mac1;zip1")},
      {2, R"(frame:record.hdr; content:"|15|"; endswith;)"}};
  expect_alerts(traffic, "alert ssh", rows);
  expect_alerts(traffic, "alert ssh", {{0, R"(content:"sealed";)"}});
  EXPECT_EQ(columns(logs_of(traffic, options), "ssh", {"/ssh/server/software_version", "/ssh/client/hassh"}), "Server_2 -");
  options.proto.of(AppProtocol::ssh).options[ssh::option::inspects_encrypted] = 1;
  expect_alerts(traffic, "alert ssh", {{1, R"(content:"sealed";)"}});
}

TEST_P(Ssh, ReportsWhatIsMalformed) {
  expect_alerts(talk({"SSH-2.0-" + std::string(300, 'x') + "\r\n" + hex("00000001 0000"), "SSH-nodash\r\n"}), "alert ssh", {
      {1, "flow:to_server; app-layer-event:ssh.long_banner;"},
      {1, "flow:to_server; app-layer-event:ssh.invalid_record;"},
      {1, "flow:to_client; app-layer-event:ssh.invalid_banner;"}});
}

TEST_P(Quic, OpensShuffledInitialPackets) {
  const std::string hello = tls_client_hello("a.test").substr(5);
  const Inspection over_tcp = logs_of(conversation({tls_client_hello("a.test"), tls_server_flight(certificate("a.test"))}), options);
  const Json tls = records_in(over_tcp, "tls").at(0).at("tls");
  for (const QuicSender sender : {QuicSender::client, QuicSender::client_of_version_2}) {
    const Traffic traffic = traffic_of({
        udp_frame(quic_initial(sender, 0, quic_crypto_frame(30, hello.substr(30)) + hex("01 0000") + quic_crypto_frame(0, hello.substr(0, 10)))),
        udp_frame(quic_initial(sender, 1, hex("02 00000000") + quic_crypto_frame(5, hello.substr(5, 30))))});
    expect_alerts(traffic, "alert udp", {
        {1, is("quic.sni", "a.test")},
        {2, sender == QuicSender::client ? R"(quic.version; content:"|00000001|";)" : R"(quic.version; content:"|6b3343cf|";)"},
        {1, is("ja3.hash", tls.at("ja3").at("hash"))},
        {1, is("ja4.hash", 'q' + tls.at("ja4").get<std::string>().substr(1))}});
    EXPECT_EQ(columns(logs_of(traffic, options), "quic", {"/quic/sni"}), "-, a.test");
  }
}

TEST_P(Quic, SaysWhenItGivesUpOnAHello) {
  const std::string hello = tls_client_hello("a.test").substr(5);
  const auto unparsed_with = [&](const std::string& start) {
    Traffic traffic;
    traffic.add(udp_frame(quic_initial(QuicSender::client, 0, quic_crypto_frame(0, start))));
    for (u32 i = 0; i < 130; ++i) traffic.add(udp_frame('\x40' + std::string(29, 'x')));
    return run(rule(1, "alert quic", is("quic.sni", "a.test")), traffic).counts[Counter::dialogue_unparsed];
  };
  EXPECT_EQ(unparsed_with(hello), 0);
  EXPECT_EQ(unparsed_with(hello.substr(0, 10)), 30);

  for (const u32 pieces : {200, 300}) {
    std::string backwards;
    for (u32 i = pieces; i-- > 0;) backwards += quic_crypto_frame(i, "x");
    expect_alerts(traffic_of({udp_frame(quic_initial(QuicSender::client, 0, backwards))}), "alert quic",
                  {{pieces == 300 ? 1U : 0U, "app-layer-event:quic.crypto_frag_too_long;"}});
  }
}

TEST_P(Quic, WaitsOutAVersionThatIsNotKnown) {
  const Traffic traffic = traffic_of({udp_frame(hex("c0 1a2a3a4a") + std::string(1200, '\0'), to_port(443)),
      udp_frame(quic_initial(QuicSender::client, 0, quic_crypto_frame(0, tls_client_hello("a.test").substr(5))), to_port(443))});
  expect_alerts(traffic, "alert quic", {{1, is("quic.sni", "a.test")}});
  EXPECT_EQ(columns(logs_of(traffic, options), "quic", {"/quic/version"}), "1");
}

TEST_P(Quic, OpensTheServersHelloAndRefusesAForgery) {
  std::string forged = quic_initial(QuicSender::client, 0, quic_crypto_frame(0, tls_client_hello("b.test").substr(5)));
  forged.back() ^= 1;
  const Traffic traffic = traffic_of({udp_frame(forged),
      udp_frame(quic_initial(QuicSender::client, 1, quic_crypto_frame(0, tls_client_hello("a.test").substr(5)))),
      udp_frame(quic_initial(QuicSender::server, 0, quic_crypto_frame(0, '\2' + sized(3, hex("0303") + std::string(32, 'r') + hex("00 1301 00 0000")))), Route{}.reversed())});
  expect_alerts(traffic, "alert quic", {
      {0, is("quic.sni", "b.test")}, {1, is("quic.sni", "a.test")}, {1, "app-layer-event:quic.failed_decrypt;"},
      {1, is("ja3s.string", "771,4865,")}});
}

TEST_P(Quic, ReadsGooglesHello) {
  const std::string hello = "CHLO" + hex("0200 0000") + "SNI" + hex("00 06000000") + "UAID" + hex("08000000") + "a.testme";
  expect_alerts(traffic_of({udp_frame(hex("c0") + "Q046" + hex("50") + std::string(8 + 1 + 12, 'x') + hex("8001") + hello)}), "alert quic",
                {{1, is("quic.sni", "a.test") + is("quic.ua", "me") + is("quic.cyu.string", "46,SNI-UAID") + is("quic.version", "Q046")}});
}
// clang-format on

}  // namespace
}  // namespace baleen::test
