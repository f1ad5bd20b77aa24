#include <gmock/gmock.h>

#include "modules/classify/protocol_files.hpp"

#include <gtest/gtest.h>

#include <set>

#include "base/error.hpp"
#include "modules/classify/l7_syntax.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test::protocol_files {
namespace {

using namespace std::string_literals;
using NamedTexts = std::vector<std::pair<std::string, std::string>>;

bool l7_matches(const Pattern& pattern, std::string_view stream) {
  const std::vector<u32> words = compile_patterns({&pattern, 1}, l7_pattern_options);
  PatternState state{};
  return PatternSet{span_of(words)}.first_match(state, bytes_of(stream)) == 0;
}

std::string names_read(const std::vector<std::string>& paths) try {
  std::string names;
  for (const Protocol& protocol : read_protocols(paths)) names += protocol.name + " ";
  return names;
} catch (const Error& error) {
  return error.what();
}

void write_tar_gz(const std::string& path, const NamedTexts& members) {
  const ScratchFolder folder;
  for (const auto& [name, text] : members) {
    create_directories(std::filesystem::path{folder.path(name)}.parent_path());
    folder.write(name, text);
  }
  EXPECT_EQ(std::system(("cd '" + folder.path("") + "' && tar czf '" + path + "' $(ls -A)").c_str()), 0);
}

TEST(ProtocolFiles, APatternMeansWhatItDoesToL7Filter) {
  const struct {
    std::string pattern, hit, miss;
  } cases[] = {
      {"^He\\x4clo", "hELLO", " hello"},
      {"^a.b$", "\0a\0\nb\0"s, "a\nb\n"},
      {"a{2}", "a{2}", "aa"},
      {"\\d\\.", "d.", "1."},
      {"a\\x2eb", "axb", "ab"},
      {"[\\n]", "\\", "\n"},
      {"[]a-]", "-", "b"},
      {"^[^]A-C]", "d", "b"},
      {"[0-\\x5f]", "_", "Aa"},
      {"\\xC9", "\xc9", "\xe9"},
      {"^(a|b)+c?$", "ab", "abcc"},
      {"[[:x]", ":", "y"},
  };
  for (const auto& c : cases) {
    EXPECT_TRUE(l7_matches(translate_l7_pattern(c.pattern), c.hit)) << c.pattern;
    EXPECT_FALSE(l7_matches(translate_l7_pattern(c.pattern), c.miss)) << c.pattern;
  }
  for (const char* invalid : {"(?i)a", "a+?", "[a", "[b-a]", "a\\", "a\\x00", "(a", "a)"})
    EXPECT_THROW(translate_l7_pattern(invalid), Error) << invalid;
}

TEST(ProtocolFiles, AFolderAndItsArchivePutNarrowPatternsFirst) {
  const NamedTexts files{
      {"a.pat", "# Pattern attributes: great fast overmatch\nloose\nx\n"},
      {"b.pat", "# Pattern attributes: good subset\n# Protocol groups: file\nimage\nx\n"},
      {"c.pat", "# Pattern attributes: great superset\ncarrier\nx\n"},
      {"e.pat", "second\nx"},
      {"d.pat", "first\nx"},
      {"f.pat", "# Pattern attributes: good\ngood\nx\n"},
      {"sub/g.pat", "# Pattern attributes: poor subset\nnarrow\nx\n"},
      {"unknown.pat", "unknown\n.\n"},
      {"._a.pat", "\0"s},
      {"LICENSE", "words"},
  };
  ScratchFolder folder;
  std::filesystem::create_directories(folder.path("l7/sub"));
  for (const auto& [name, text] : files) folder.write("l7/" + name, text);
  write_tar_gz(folder.path("l7.tar.gz"), files);
  for (const char* name : {"l7", "l7.tar.gz"})
    EXPECT_EQ(names_read({folder.path(name)}), "narrow good first second carrier image loose ") << name;
  EXPECT_EQ(names_read({folder.path("l7/a.pat"), folder.path("l7/sub")}), "loose narrow ");
}

TEST(ProtocolFiles, OnlyLineEndsAreTakenFromAPattern) {
  ScratchFolder folder;
  const std::string text =
      "\xef\xbb\xbf# note\r\n\r\n greeter \r\n^hi \r\nuserspace pattern=^ho\r\nuserspace flags=\r\n";
  const std::vector<Protocol> protocols = read_protocols({folder.write("a.pat", text)});
  ASSERT_EQ(protocols.size(), 1u);
  EXPECT_EQ(protocols[0].name, "greeter");
  EXPECT_TRUE(l7_matches(protocols[0].pattern, "hi "));
  EXPECT_FALSE(l7_matches(protocols[0].pattern, "hi"));
}

TEST(ProtocolFiles, ARefusalNamesTheFileAndTheCause) {
  ScratchFolder folder;
  const std::string archive = folder.path("a.tar.gz");
  std::filesystem::create_directory(folder.path("other"));
  write_tar_gz(archive, {{"in/bad.pat", "name\n(a\n"}});
  const NamedTexts cases{
      {folder.write("empty.pat", ""), "needs a line"},
      {folder.write("short.pat", "name\n"), "needs a line"},
      {folder.write("long.pat", "name\na\nb\n"), "more than"},
      {folder.write("wide.pat", "n\0a\0"s), "UTF-16"},
      {folder.path("absent.pat"), "No such file"},
      {folder.path("other"), "no .pat file"},
      {archive, "/in/bad.pat: a ( is not closed"},
  };
  for (const auto& [path, cause] : cases) {
    const std::string refusal = names_read({path});
    EXPECT_NE(refusal.find(path), std::string::npos) << refusal;
    EXPECT_NE(refusal.find(cause), std::string::npos) << refusal;
  }
}

TEST(BuiltinProtocols, EachKnowsItsOpening) {
  const auto zeros = [](size_t count) { return std::string(count, '\0'); };
  const std::string query = "\x12\x34\1\0\0\1\0\0\0\0\0\0\7example\3org\0\0\1\0\1"s;
  const NamedTexts samples{
      {"http2", "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"},
      {"ssdp", "M-SEARCH * HTTP/1.1\r\n"},
      {"rtsp", "OPTIONS rtsp://example.org/a RTSP/1.0\r\n"},
      {"sip", "INVITE sip:bob@example.org SIP/2.0\r\n"},
      {"http", "GET /a"},
      {"http", "OPTIONS * HTTP/1.1\r\n"},
      {"tls", "\x16\3\1\2\0\1\0\1\xfc\3\3"s},
      {"dtls", "\x16\xfe\xfd" + zeros(9) + "\x80\1"},
      {"quic", "\xc3\0\0\0\1\x08"s},
      {"quic", "\r12345678Q039"},
      {"ssh", "SSH-2.0-Server\r\n"},
      {"smtp", "220 ftp.example.org ESMTP\r\n"},
      {"smtp", "220 hello\r\nEHLO client\r\n"},
      {"ftp", "220 (vsFTPd 3.0)\r\n"},
      {"ftp", "220-hello\r\n220 ready\r\nUSER anna\r\n"},
      {"imap", "* OK ready\r\n"},
      {"pop3", "+OK ready\r\n"},
      {"smb", "\0\0\0\x66\xfeSMB"s},
      {"rdp", "\3\0\0\x13\x0e\xe0\0\0\0\0\0\1\0\x08\0"s},
      {"vnc", "RFB 003.008\n"},
      {"mqtt", "\x10\x0c\0\4MQTT\4"s},
      {"amqp", "AMQP\0\0\x09\1"s},
      {"bittorrent", "\023BitTorrent protocol"},
      {"postgresql", "\0\0\0\x08\x04\xd2\x16\x2f"s},
      {"mysql", "\x4a\0\0\0\n8.0.36\0"s},
      {"redis", "*1\r\n$4\r\nPING\r\n"},
      {"stun", "\0\1\0\0\x21\x12\xa4\x42"s},
      {"dhcp", "\1\1\6" + zeros(233) + "\x63\x82\x53\x63"},
      {"snmp", "\x30\x26\2\1\1\4\6public"},
      {"telnet", "\xff\xfd\x18\xff\xfb\1"},
      {"dns", query},
      {"dns", "\0\x1d"s + query},
      {"ntp", "#" + zeros(47)},
      {"", "#" + zeros(48)},
      {"", "220 hello\r\n"},
      {"", zeros(300)},
  };
  const std::vector<Protocol> protocols = builtin_protocols();
  std::vector<Pattern> patterns;
  for (const Protocol& protocol : protocols) patterns.push_back(protocol.pattern);
  const std::vector<u32> words = compile_patterns(patterns, builtin_pattern_options);
  std::set<u32> seen;
  for (const auto& [name, opening] : samples) {
    PatternState state{};
    const u32 found = PatternSet{span_of(words)}.first_match(state, bytes_of(opening));
    EXPECT_EQ(found == no_pattern ? "" : protocols[found].name, name) << testing::PrintToString(opening);
    if (found != no_pattern) seen.insert(found);
  }
  EXPECT_EQ(seen.size(), protocols.size());
}

}  // namespace
}  // namespace baleen::test::protocol_files
