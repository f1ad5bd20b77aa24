#include <fmt/core.h>

#include <set>

#include "engine_test.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(HttpVariation);

// Spells one exchange in any of the ways that servers and browsers take to mean the same.
class Speller {
 public:
  explicit Speller(u64 seed) : random_{seed}, line_end_{random_.pick({"\r\n", "\r\n", "\n"})} {}

  std::string request(const std::string& word) {
    std::string target = random_.one_in(4) ? "http://a.test" : "";
    for (const std::string& segment : {std::string{"dir"}, word})
      target += random_.pick({"/", "/", "/./", "/x/../", "/x/%2e%2E/"}) + escaped(segment);
    return std::string{random_.pick({"", "", "\r\n"})} + "POST" + gap() + target + gap() + "HTTP/1.1" + line_end_ +
           header("Host", in_any_case("a.test") + random_.pick({"", ":80"})) +
           header("User-Agent", "probe" + (random_.one_in(4) ? line_end_ : "") + ' ' + word) +
           framed(text_around(word), false);
  }

  std::string response(const std::string& word) {
    std::string head = random_.one_in(5) ? "HTTP/1.1 100 Continue" + line_end_ + line_end_ : "";
    head += std::string{"HTTP/1.1 200"} + random_.pick({" OK", " ", ""}) + line_end_;
    std::string body = text_around(word);
    std::string codings;
    for (u32 layers = random_.below(3); layers > 0; --layers) {
      const bool is_gzip = random_.one_in(2);
      codings += codings.empty() ? "" : random_.pick({",", ", ", " , identity,"});
      codings += is_gzip ? random_.pick({"gzip", "x-gzip"}) : "deflate";
      body = is_gzip ? in_gzip_members(body) : packed(body, random_.pick({Packing::zlib, Packing::raw_deflate}));
    }
    if (!codings.empty() && random_.one_in(4))
      return head + header("Transfer-Encoding", in_any_case(codings + ", chunked")) + line_end_ + in_chunks(body);
    return head + (codings.empty() ? "" : header("Content-Encoding", in_any_case(codings))) + framed(body, true);
  }

 private:
  std::string gap() { return random_.pick({" ", " ", "  ", "\t"}); }
  std::string text_around(const std::string& word) {
    const std::string before = random_.text(random_.below(4000));
    return before + word + random_.text(random_.below(4000));
  }

  std::string escaped(const std::string& text) {
    std::string result;
    for (const char letter : text)
      result += random_.one_in(3) ? in_any_case(fmt::format("%{:02x}", int{letter})) : std::string{letter};
    return result;
  }

  std::string in_any_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(random_.one_in(3) ? std::toupper(letter) : letter);
    return text;
  }

  std::string header(const std::string& name, const std::string& value) {
    const std::string other = random_.one_in(4) ? "X-Other: " + random_.text(random_.below(300)) + line_end_ : "";
    const std::string start = other + in_any_case(name) + random_.pick({": ", ":", ":\t ", ":   "});
    return start + value + random_.pick({"", "", " "}) + line_end_;
  }

  std::string in_gzip_members(std::string_view plain) {
    const size_t cut = random_.one_in(3) ? random_.below(plain.size()) : 0;
    const std::string last = packed(plain.substr(cut), Packing::gzip, random_.pick({0, 1, 9}));
    return cut == 0 ? last : packed(plain.substr(0, cut)) + last;
  }

  std::string in_chunks(std::string_view body) {
    std::string wire;
    for (const u32 longest = random_.pick({3, 100, 5000}); !body.empty();) {
      const std::string_view chunk = body.substr(0, random_.between(1, longest));
      wire += in_any_case(fmt::format("{:0{}x}", chunk.size(), random_.pick({1, 1, 6})));
      wire += random_.pick({"", "", "", ";a=b", " "}) + line_end_ + std::string{chunk} + line_end_;
      body.remove_prefix(chunk.size());
    }
    return wire + '0' + line_end_ + (random_.one_in(4) ? "X-Trailer: 1" + line_end_ : "") + line_end_;
  }

  std::string framed(const std::string& body, bool may_end_with_connection) {
    if (may_end_with_connection && random_.one_in(4)) return line_end_ + body;
    if (random_.one_in(2)) return header("Content-Length", fmt::format("{:04}", body.size())) + line_end_ + body;
    const std::string head = header("Transfer-Encoding", in_any_case("chunked")) + line_end_;
    return head + in_chunks(body);
  }

  Random random_;
  std::string line_end_;
};

const std::string& rules_on_each_part() {
  static const std::string rules =
      rule(1, "alert http", is("http.uri", "/dir/NEEDLE")) +
      rule(2, "alert http", is("http.host", "a.test") + is("http.user_agent", "probe NEEDLE")) +
      rule(3, "alert http", R"(http.request_body; content:"NEEDLE";)") +
      rule(4, "alert http", R"(flow:to_client; http.stat_code; content:"200"; file.data; content:"NEEDLE";)");
  return rules;
}

// Every other connection has a near miss.
TEST_P(HttpVariation, NoSpellingAndNoCuttingChangesTheAlerts) {
  constexpr u16 connections = 240;
  Traffic traffic;
  Random random{7};
  std::vector<std::string> exchanges;
  for (u16 i = 0; i < connections; ++i) {
    Speller speller{i};
    const std::string word = i % 2 == 0 ? "NEEDLE" : "NEEDLF";
    const u32 earlier = random.pick({0, 0, 1, 5});
    const std::string request = repeated(http_get("/"), earlier) + speller.request(word);
    const std::string response = repeated(http_ok("fine"), earlier) + speller.response(word);
    Route route = i % 3 == 0 ? ipv6_route() : Route{"10.0.0." + std::to_string(i)};
    route.source_port = 10'000 + i;
    route.id = i * 251;
    Connection connection{traffic, route, max_u32 - random.below(9000), i};
    connection.open().send_unruly(from_client, request, random).send_unruly(from_server, response, random).close();
    exchanges.push_back(request.substr(0, 600) + "\n...\n" + response.substr(0, 400));
  }
  for (const bool is_inline : {false, true}) {
    if (is_inline) options.make_inline();
    std::vector<std::set<u32>> sids(connections);
    for (const SeenAlert& alert : run(rules_on_each_part(), traffic).alerts)
      sids.at(alert.client_port - 10'000).insert(alert.sid);
    for (u32 i = 0; i < connections; ++i)
      EXPECT_EQ(sids[i], (i % 2 == 0 ? std::set<u32>{1, 2, 3, 4} : std::set<u32>{}))
          << i << ' ' << testing::PrintToString(exchanges[i]);
  }
}

TEST_P(HttpVariation, AnAnomalySaysWhyABodyCannotBeSeen) {
  const std::string zipped = packed(Random{1}.text(500) + "NEEDLE");
  const struct {
    std::string response;
    const char* anomaly;
  } cases[] = {
      {http_ok(zipped, "Content-Encoding: br\r\n"), "ABNORMAL_CE_HEADER"},
      {http_ok(packed(packed(zipped)), "Content-Encoding: gzip, gzip, gzip\r\n"), "TOO_MANY_ENCODING_LAYERS"},
      {http_ok(patched(zipped, 10, "\x07"), "Content-Encoding: gzip\r\n"), "GZIP_DECOMPRESSION_FAILED"},
      {http_ok("NEEDLE", "X: " + std::string(70'000, 'a') + "\r\n"), "RESPONSE_FIELD_TOO_LONG"},
  };
  options.output.eve.front().anomalies.emplace();
  for (const auto& c : cases) {
    const Inspection seen = run(rules_on_each_part(), conversation({http_get("/"), c.response}));
    EXPECT_EQ(seen.summary(), "") << c.anomaly;
    EXPECT_NE(seen.eve.find(c.anomaly), std::string::npos) << c.anomaly << ": " << seen.eve << seen.skipped();
  }
}

}  // namespace
}  // namespace baleen::test
