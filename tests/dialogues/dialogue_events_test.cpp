#include <fmt/format.h>

#include "dialogues/dialogue_test.hpp"
#include "proto/description.hpp"

namespace baleen::test {
namespace {

// A rule for every event of one protocol.
class DialogueEvents : public EngineTest {
 protected:
  void expect_events(AppProtocol protocol, const std::vector<std::pair<Turns, std::string>>& cases) const {
    std::vector<std::string> events = events_of(protocol);
    if (protocol == AppProtocol::http2) events.emplace_back("http2.failed_decompression");
    std::string rules;
    for (u32 i = 0; i < events.size(); ++i) rules += rule(i + 1, "alert tcp", "app-layer-event:" + events[i] + ';');
    for (const auto& [turns, wanted] : cases) {
      const Inspection seen = run(rules, talk(turns));
      std::vector<std::string> raised;
      for (u32 i = 0; i < events.size(); ++i) {
        if (seen.count(i + 1) > 0) raised.push_back(events[i].substr(events[i].find('.') + 1));
      }
      EXPECT_EQ(fmt::format("{}", fmt::join(raised, " ")), wanted);
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, DialogueEvents, testing::Values(Backend::cpu, Backend::gpu), backend_name);

// clang-format off
TEST_P(DialogueEvents, OfSmtp) {
  const auto said = [](const std::string& commands, const std::string& replies) {
    return Turns{"", "220 a\r\n", "EHLO b\r\n", "250 ok\r\n", commands, replies};
  };
  const auto mail = [&](const std::string& text) {
    Turns turns = said("DATA\r\n", "354 go\r\n");
    turns.insert(turns.end(), {text + "\r\n.\r\n", "250 ok\r\n"});
    return turns;
  };
  const std::string base64 = "Content-Transfer-Encoding: base64\r\n\r\n";
  const std::string quoted = "Content-Transfer-Encoding: quoted-printable\r\n\r\n";
  const std::string parts = "Content-Type: multipart/mixed; boundary=B\r\n\r\n";
  expect_events(AppProtocol::smtp, {
      {mail(mail_with("a", std::string(5000, 'x'))),                     ""},
      {said("EHLO c\r\n", "250 ok\r\n"),                                 "duplicate_fields"},
      {said("DATA\r\ntext\r\n.\r\n", "354 go\r\n250 ok\r\n"),            "invalid_pipelined_sequence"},
      {said("BDAT many\r\n", "501 no\r\n"),                              "invalid_bdat"},
      {said(repeated("RCPT TO:<a>\r\n", 1000), repeated("250 ok\r\n", 1000)),  ""},
      {said(repeated("RCPT TO:<a>\r\n", 1001), repeated("250 ok\r\n", 1001)),  "too_many_recipients"},
      {mail(std::string(76, 'N') + ": value\r\n"),                       "mime_long_header_name"},
      {mail("\r\n" + std::string(998, 'x')),                             ""},
      {mail("\r\n" + std::string(999, 'x')),                             "mime_long_line"},
      {mail(base64 + std::string(80, 'x')),                              "mime_long_enc_line"},
      {mail(base64 + "a=bc"),                                            "mime_invalid_base64"},
      {mail(quoted + "a=3D=\r\nb"),                                      ""},
      {mail(quoted + "a=zz"),                                            "mime_invalid_qp"},
      {mail(repeated("A: b\r\n", 101)),                                     "mime_max_headers"},
      {mail(parts + repeated("--B\r\nContent-Type: a; name=b\r\n\r\nc\r\n", 101)), "mime_max_attachments"}});
}

TEST_P(DialogueEvents, OfFtp) {
  const auto said = [](const std::string& command, const std::string& replies) {
    return Turns{"USER a\r\n", "230 in\r\n", "PORT 10,0,0,1,4,1\r\n", "200 ok\r\n", command, replies};
  };
  expect_events(AppProtocol::ftp, {
      {said("LIST\r\n", repeated("150 soon\r\n", 16) + "226 done\r\n"),     ""},
      {said("LIST\r\n", repeated("150 soon\r\n", 17) + "226 done\r\n"),     "too_many_preliminary_responses"},
      {said("RETR\r\n", "501 no\r\n"),                                   "file_without_name"}});
}

TEST_P(DialogueEvents, OfHttp2) {
  const std::string get = hex("82 84 86");
  const std::string opening = std::string{http2_preface} + http2_frame(1, 5, 1, get);
  const auto answer = [](const std::string& header, const std::string& body) {
    return http2_frame(1, 4, 1, hpack({":status: 200", header})) + http2_frame(0, 1, 1, body);
  };
  const std::string ok = answer("server: a", "x");
  expect_events(AppProtocol::http2, {
      {{opening, ok, http2_frame(8, 0, 1, hex("00000009"))},                     ""},
      {{opening, ok, http2_frame(1, 5, 1, get)},                         "stream_id_reuse"},
      {{opening + http2_frame(9, 4, 3, get)},                            "continuation_without_headers"},
      {{opening + http2_frame(1, 5, 3, get + hex("00 05 61"))},          "invalid_frame_data"},
      {{opening + http2_frame(1, 5, 3, get + std::string(1022, '\x90'))}, "too_many_headers"},
      {{opening, answer("server: a", std::string(70'000, 'x'))},         "long_frame_data"},
      {{opening, answer("content-range: bytes 3-1/5", "x")},             "invalid_range"},
      {{opening, answer("content-encoding: gzip", hex("1f8b 0800 00000000 0003 ffffffff"))}, "failed_decompression"}});
}

TEST_P(DialogueEvents, OfSmb) {
  constexpr u32 sizes_at = 4 + 64 + 32;
  const auto after_offer = [&](const char* sizes, const SmbExchange& exchange) {
    const SmbExchange first = smb2_negotiate();
    return Turns{first.request, patched(first.response, sizes_at, hex(sizes)), exchange.request, exchange.response};
  };
  const SmbExchange write = smb2_write(1, 1, 'f', 0, std::string(200, 'x'));
  expect_events(AppProtocol::smb, {
      {after_offer("c8000000 c8000000", write),                          ""},
      {after_offer("c8000000 c7000000", write),                          "write_request_too_large"},
      {after_offer("c7000000 c8000000", smb2_read(1, 1, 'f', 0, std::string(200, 'x'))),
       "read_request_too_large read_response_too_large"},
      {after_offer("00000002 00000002", write), "negotiate_max_read_size_too_large negotiate_max_write_size_too_large"}});
}
// clang-format on

}  // namespace
}  // namespace baleen::test
