#include <openssl/evp.h>

#include "engine_test.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

BALEEN_ENGINE_SUITE(Transforms);

struct Rewrite {
  std::string transforms;
  std::string input;
  std::string output;
};

// Each input is the body of a request of its own.
void expect_rewrites(const std::vector<Rewrite>& rewrites, const Options& options) {
  Traffic traffic;
  std::string rules;
  for (u16 port = 1; const auto& [transforms, input, output] : rewrites) {
    Connection{traffic, {.source_port = port}}.open().send(from_client, http_post("/", input)).close();
    const std::string buffer = "http.request_body; " + transforms;
    rules += rule(port, "alert http any " + std::to_string(port) + " -> any any",
                  output.empty() ? buffer + "; bsize:0;" : is(buffer, output));
    ++port;
  }
  const Inspection seen = inspect(rules, pcap(traffic), options);
  for (u32 i = 0; i < rewrites.size(); ++i)
    EXPECT_EQ(seen.count(i + 1), 1) << rewrites[i].transforms << " on " << rewrites[i].input;
}

std::string digest_by_openssl(const EVP_MD* kind, const std::string& text) {
  std::string digest(static_cast<size_t>(EVP_MD_size(kind)), '\0');
  EVP_Digest(text.data(), text.size(), reinterpret_cast<u8*>(digest.data()), nullptr, kind, nullptr);
  return digest;
}

// clang-format off
TEST_P(Transforms, RewriteBytes) {
  expect_rewrites({
      {"header_lowercase",         "A-B: C:D\r\nE: F",   "a-b: C:D\r\ne: F"},
      {"strip_pseudo_headers",     ":a: b\r\nc: d\r\n:e", "c: d\r\n"},
      {R"(xor:"0120")",            "abcde",              "`BbDd"},
      {R"(xor:"20"; dotprefix)",   "abc",                ".ABC"},
  }, options);
}

TEST_P(Transforms, CaptureAGroupOrLeaveTheBuffer) {
  const std::string pairs = repeated("ab", 300);
  expect_rewrites({
      {R"x(pcrexform:"id=(\d+)")x",          "id=x&id=42&b",  "42"},
      {R"x(pcrexform:"(?:(a)b|ac)d")x",      "acd",           "acd"},
      {R"x(pcrexform:"(x)")x",               "abc",           "abc"},
      {R"x(pcrexform:"a(x?)")x",             "abc",           "abc"},
      {R"x(pcrexform:"^(?:ab|a|b)*(c.)")x",  pairs + "cde",   "cd"},
      {R"x(pcrexform:"=(.*)"; from_base64)x", "k=Zm9v",       "foo"},
  }, options);
}

TEST_P(Transforms, DecodeBase64OrLeaveTheBuffer) {
  expect_rewrites({
      {"from_base64",                    "Zm9vYg",        "foob"},
      {"from_base64",                    "Zm9vYg==Zm9v",  "foobfoo"},
      {"from_base64",                    "Zm9vYm!Fy",     "foob"},
      {"from_base64",                    "Zm9vY",         "Zm9vY"},
      {"from_base64",                    "Zm9v=Zm9v",     "Zm9v=Zm9v"},
      {"from_base64:mode rfc2045",       "Zm 9v\r\nYmFy", "foobar"},
      {"from_base64:mode rfc2045",       "Zm9vYmE",       "foo"},
      {"from_base64:mode strict",        "Zm9vYg==",      "foob"},
      {"from_base64:mode strict",        "Zm9vYh==",      "Zm9vYh=="},
      {"from_base64:mode strict",        "Zm9vYg",        "Zm9vYg"},
      {"from_base64:offset 2, bytes 4",  "k=Zm9vYmFy",    "foo"},
      {"from_base64:offset 20",          "Zm9v",          "Zm9v"},
  }, options);
}

TEST_P(Transforms, InflateUpToASize) {
  const std::string text(2000, 'a');
  expect_rewrites({
      {"gunzip",               packed("hello"),                 "hello"},
      {"gunzip",               packed(text),                    text.substr(0, 1024)},
      {"gunzip:max-size 2kb",  packed(text),                    text},
      {"gunzip",               packed("hello", Packing::zlib),  ""},
      {"zlib_deflate",         packed("hello", Packing::zlib),  "hello"},
      {"zlib_deflate",         "hello",                         ""},
  }, options);
}

TEST_P(Transforms, SplitNamesAtTheirPublicSuffix) {
  const ScratchFolder folder;
  options.rules.sets.public_suffix_list = folder.write("suffixes", "// a comment\nuk\nco.uk\n\n*.ck\n!www.ck\n");
  expect_rewrites({
      {"domain", "a.b.co.uk",   "b.co.uk"},    {"tld", "a.b.co.uk",   "co.uk"},
      {"domain", "a.b.uk.",     "b.uk."},      {"tld", "a.b.uk.",     "uk."},
      {"domain", "x.y.any.ck",  "y.any.ck"},   {"tld", "x.y.any.ck",  "any.ck"},
      {"domain", "a.www.ck",    "www.ck"},     {"tld", "a.www.ck",    "ck"},
      {"domain", "a.b.unknown", "b.unknown"},  {"tld", "a.b.unknown", "unknown"},
      {"domain", "co.uk",       ""},           {"tld", "host",        ""},
  }, options);
}
// clang-format on

TEST_P(Transforms, DigestsAgreeWithOpenSslAroundTheEndsOfBlocks) {
  std::vector<Rewrite> rewrites;
  for (const u32 size : {1, 55, 56, 63, 64, 65, 1000}) {
    std::string text;
    for (u32 i = 0; i < size; ++i) text += static_cast<char>(i * 37 + size);
    rewrites.push_back({"to_md5", text, digest_by_openssl(EVP_md5(), text)});
    rewrites.push_back({"to_sha1", text, digest_by_openssl(EVP_sha1(), text)});
    rewrites.push_back({"to_sha256", text, digest_by_openssl(EVP_sha256(), text)});
  }
  expect_rewrites(rewrites, options);
}

}  // namespace
}  // namespace baleen::test
