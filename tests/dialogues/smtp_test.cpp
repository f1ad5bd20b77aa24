#include "dialogues/dialogue_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Smtp);

std::string attachment_test(const std::string& name, const std::string& contents) {
  return is("file.name", name) + is("file.data", contents);
}

// clang-format off
TEST_P(Smtp, GivesTheEnvelopeTheHeadersAndTheAttachment) {
  const Traffic traffic = talk(smtp_session(mail_with("a.bin", "abcd")));
  expect_alerts(traffic, "alert smtp", {
      {1, is("smtp.helo", "client.test")},
      {1, is("smtp.mail_from", "<a@example.org>")},
      {1, is("smtp.rcpt_to", "<b@example.org>") + is("smtp.rcpt_to", "<c@example.org>")},
      {1, is("email.from", "a@example.org") + is("email.subject", "twolines")},
      {1, is("email.url", "example.com/a")},
      {1, is("smtp.helo", "client.test") + attachment_test("a.bin", "abcd") + "filesize:4;"},
      {0, R"(file.data; content:"See";)"},
      {0, R"(email.cc; content:!"x";)"},
      {1, is("frame:command_line", "DATA")}});
  const Inspection seen = logs_of(traffic, options);
  EXPECT_EQ(columns(seen, "smtp", {"/tx_id", "/email/to", "/email/attachment/0"}),
            R"(0 ["\"Doe, J\" <b@example.org>","c@example.org"] a.bin)");
  EXPECT_EQ(columns(seen, "fileinfo", {"/fileinfo/size", "/fileinfo/state", "/fileinfo/md5", "/smtp/helo"}),
            "4 CLOSED e2fc714c4727ee9395f324cd2e7f331f client.test");
}

TEST_P(Smtp, DecodesEachKindOfPart) {
  const auto part = [](const std::string& headers, const std::string& content) {
    return "--in\r\n" + headers + "\r\n\r\n" + content + "\r\n";
  };
  const std::string mail =
      "Content-Type: multipart/mixed; boundary=i\r\n\r\n--i\r\nContent-Type: message/rfc822\r\n\r\n"
      "Content-Type: multipart/mixed;\r\n\tboundary=in\r\n\r\n" +
      part("Content-Type: text/plain; name=plain", "..dot\r\n--other\r\n-") +
      part("Content-Disposition: inline; filename*=utf-8''%41b\r\nContent-Transfer-Encoding: BASE64", "YQ==\r\nYm M=*ZGVm") +
      part("Content-Type: a/b; name*0=\"lo\"; name*1*=n%67\r\nContent-Transfer-Encoding: quoted-printable", "a=3D=\r\nb=zz=0a") +
      "--i\r\nContent-Disposition: attachment; filename=outer\r\n\r\nlast\r\n--i--\r\nafter\r\n";
  for (const u32 segment_size : {1, 1400}) {
    expect_alerts(talk(smtp_session(mail), segment_size), "alert smtp", {
        {1, attachment_test("plain", ".dot\r\n--other\r\n-")},
        {1, attachment_test("Ab", "abcdef")},
        {1, attachment_test("long", "a=b=zz\n")},
        {1, attachment_test("outer", "last")}});
  }
}

TEST_P(Smtp, DecodesAnAttachmentBeyondWhatIsHeld) {
  options.engine.flow.stream_depth = 0;
  const std::string test = R"(file.data; content:"xNEEDLE"; filesize:1000006;)";
  for (const u32 segment_size : {30'001, 30'002, 30'003}) {
    expect_alerts(talk(smtp_session(mail_with("a", std::string(1'000'000, 'x') + "NEEDLE")), segment_size), "alert smtp", {{1, test}});
  }
  const std::string quoted = "Content-Type: a/b; name=f\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n" +
                             repeated("=41=42c=\r\n", 333'333) + "xNEEDLE=\r\n";
  expect_alerts(talk(smtp_session(quoted), 30'001), "alert smtp", {{1, test}});
}

TEST_P(Smtp, OpensAForwardedMailAndFindsUrlsInAttachments) {
  const std::string mail = "Content-Type: message/rfc822; name=f.eml\r\n\r\n" + mail_with("a.html", "<a href='http://b.test/c'>");
  expect_alerts(talk(smtp_session(mail)), "alert smtp", {{1, is("file.name", "a.html")}, {1, is("email.url", "b.test/c")}});
}

TEST_P(Smtp, TakesNoCredentialForACommand) {
  expect_alerts(talk({"HELO a\r\n", "220 ready\r\n250 ok\r\n", "AUTH LOGIN\r\n", "334 more\r\n", "DATA\r\n", "235 ok\r\n", "MAIL FROM:<x>\r\n"}),
                "alert smtp", {{1, is("smtp.mail_from", "<x>")}});
}

TEST_P(Smtp, JoinsChunksThatCutAnywhere) {
  const std::string mail = mail_with("a.bin", "the whole file");
  Turns turns{"EHLO a\r\n", "220 ready\r\n250 ok\r\n"};
  for (size_t at = 0; at < mail.size(); at += 5) {
    const std::string chunk = mail.substr(at, 5);
    turns.insert(turns.end(), {"BDAT " + std::to_string(chunk.size()) + "\r\n" + chunk, "250 ok\r\n"});
  }
  turns.insert(turns.end(), {"BDAT 0 LAST\r\n", "250 ok\r\n"});
  expect_alerts(talk(turns), "alert smtp", {{1, attachment_test("a.bin", "the whole file")}});
}

TEST_P(Smtp, TakesCommandsAgainAfterRefusedData) {
  const Traffic traffic = talk({"HELO a\r\n", "220 ready\r\n250 ok\r\n", "DATA\r\n", "503 no\r\n", "MAIL FROM:<x>\r\n", "huh\r\n"});
  expect_alerts(traffic, "alert smtp", {
      {1, is("smtp.mail_from", "<x>")},
      {1, "app-layer-event:smtp.data_command_rejected;"},
      {1, "app-layer-event:smtp.invalid_reply;"},
      {0, "app-layer-event:smtp.tls_rejected;"}});
}

TEST_P(Smtp, HandsOnToTls) {
  const auto session = [](const std::string& answer) {
    return talk({"", "220 ready\r\n", "EHLO a\r\n", "250 ok\r\n", "STARTTLS\r\n", answer, tls_client_hello("a.test"),
                 tls_server_flight(certificate("a.test"))});
  };
  expect_alerts(session("220 go\r\n"), "alert tcp", {
      {1, is("tls.sni", "a.test")},
      {2, "app-layer-protocol:smtp,original; app-layer-protocol:tls;"}});
  EXPECT_EQ(columns(logs_of(session("220 go\r\n"), options), "flow", {"/app_proto", "/app_proto_orig"}), "tls smtp");
  expect_alerts(session("454 no\r\n"), "alert tcp", {{0, is("tls.sni", "a.test")}, {1, "app-layer-event:smtp.tls_rejected;"}});
}

TEST_P(Smtp, GoesOnWithAnAttachmentAfterAGap) {
  const std::string mail = "Content-Type: a/b; name=f\r\n\r\nbefore\r\n0123456789\r\nafter\r\n.\r\n";
  const size_t hole = mail.find('0');
  Traffic traffic;
  Connection{traffic, to_port(25)}.open().send(from_server, "220 ready\r\n").send(from_client, "DATA\r\n")
      .send(from_server, "354 go\r\n").send(from_client, mail.substr(0, hole)).lose(from_client, 5)
      .send(from_client, mail.substr(hole + 5)).send(from_server, "250 ok\r\n").close();
  expect_alerts(traffic, "alert smtp", {
      {1, R"(file.data; content:"before";)"}, {1, R"(file.data; content:"after";)"}, {0, "filesize:<100;"}});
  EXPECT_EQ(columns(logs_of(traffic, options), "fileinfo", {"/fileinfo/gaps", "/fileinfo/state"}), "true TRUNCATED");
}

TEST_P(Smtp, InlineDropsAMailBeforeItsEnd) {
  options.make_inline();
  const Traffic traffic = talk(smtp_session(mail_with("a.bin", std::string(9000, 'x') + "NEEDLE")));
  const Inspection seen = run(rule(1, "drop smtp", R"(file.data; content:"NEEDLE";)"), traffic);
  ASSERT_EQ(seen.alerts.size(), 1U);
  EXPECT_TRUE(seen.alerts[0].blocked);
  EXPECT_TRUE(traffic.frames.at(seen.alerts[0].packet - 1).bytes.ends_with("\r\n.\r\n"));
}
// clang-format on

}  // namespace
}  // namespace baleen::test
