#include <openssl/evp.h>

#include <algorithm>
#include <set>

#include "base/digests.hpp"
#include "decode/checksum.hpp"
#include "engine_test.hpp"
#include "match/literal_compiler.hpp"
#include "match/simd/simd_literal_set.hpp"
#include "regex_oracle.hpp"

// Each fast matcher against a slow, plain one.
namespace baleen::test {
namespace {

// Besides letters, it has pairs of other bytes that differ only in the bit that tells case.
constexpr std::string_view tricky_bytes{"aabbAB@`[{\0 \xe1\xc1", 14};

bool occurs_at(std::string_view text, std::string_view needle, bool nocase, size_t at) {
  const auto same = [&](u8 a, u8 b) { return nocase ? std::tolower(a) == std::tolower(b) : a == b; };
  return at <= text.size() && std::ranges::equal(text.substr(at, needle.size()), needle, same);
}

u32 naive_find(std::string_view text, std::string_view needle, bool nocase, u32 from) {
  while (from < text.size() && !occurs_at(text, needle, nocase, from)) ++from;
  return std::min<size_t>(from, text.size());
}

// Bytes at any alignment that end where their allocation does, so that a sanitizer sees a read past them.
class Misaligned {
 public:
  Misaligned(std::string_view text, u32 shift) : storage_(shift + text.size()), shift_{shift} {
    std::ranges::copy(text, storage_.begin() + shift);
  }
  Bytes bytes() const { return span_of(storage_).from(shift_); }

 private:
  std::vector<u8> storage_;
  u32 shift_;
};

TEST(Search, AgreesWithANaiveOne) {
  Random random{1};
  for (u32 round = 0; round < 20'000; ++round) {
    const std::string text = random.text(random.below(random.pick({70, 400})), tricky_bytes);
    const std::string needle = random.text(random.between(1, 4), tricky_bytes);
    const Misaligned placed{text, random.below(8)};
    const bool nocase = random.one_in(2);
    const u32 from = random.below(text.size() + 3);
    ASSERT_EQ(find_bytes(placed.bytes(), bytes_of(needle), nocase, from), naive_find(text, needle, nocase, from));
    ASSERT_EQ(find_byte(placed.bytes(), needle[0], from), naive_find(text, needle.substr(0, 1), false, from));
  }
}

TEST(Checksum, AgreesWithANaiveSum) {
  Random random{2};
  for (u32 round = 0; round < 3000; ++round) {
    const u32 size = random.below(round % 100 == 0 ? 65536 : 100);
    const std::string text = random.one_in(4) ? std::string(size, random.pick({'\0', '\xff'})) : random.bytes(size);
    u64 sum = 0;
    for (u32 i = 0; i < size; ++i) sum += static_cast<u8>(text[i]) * (i % 2 == 0 ? 256 : 1);
    ASSERT_EQ(sum_words(Misaligned(text, random.below(8)).bytes()), sum == 0 ? 0 : (sum - 1) % 65535 + 1) << round;
  }
}

TEST(Digests, AgreeWithOpenSsl) {
  Random random{3};
  for (u32 size = 0; size < 10'000; size += size < 200 ? 1 : 997) {
    const std::string text = random.bytes(size);
    std::array<u8, 20> sha1{};
    std::array<u8, 16> md5{};
    EVP_Digest(text.data(), size, sha1.data(), nullptr, EVP_sha1(), nullptr);
    EVP_Digest(text.data(), size, md5.data(), nullptr, EVP_md5(), nullptr);
    ASSERT_EQ(baleen::sha1(bytes_of(text)), sha1) << size;
    ASSERT_EQ(baleen::md5(bytes_of(text)), md5) << size;
  }
}

std::vector<Literal> random_literals(Random& random, u32 count) {
  std::vector<Literal> literals(count);
  for (Literal& literal : literals) {
    literal = {random.text(random.between(1, random.pick({4, 12})), tricky_bytes), random.one_in(2)};
    if (random.one_in(4)) literal.earliest_start = random.below(60);
    if (random.one_in(4)) literal.latest_end = literal.earliest_start + literal.bytes.size() + random.below(60);
  }
  return literals;
}

std::string text_with_some_of(const std::vector<Literal>& literals, Random& random) {
  std::string text;
  for (u32 parts = random.between(1, 12); parts > 0; --parts) {
    text += random.text(random.below(random.pick({3, 60})), tricky_bytes);
    text += literals[random.below(literals.size())].bytes;
    if (random.one_in(3)) text[text.size() - 1] ^= 0x20;
  }
  return text;
}

u32 naive_count(const Literal& literal, std::string_view text, i64 origin) {
  u32 count = 0;
  for (u32 at = 0; (at = naive_find(text, literal.bytes, literal.nocase, at)) < text.size(); ++at) {
    const i64 start = at - origin;
    const bool late_enough =
        (literal.earliest_start == 0 && literal.latest_end == max_u32) || start >= literal.earliest_start;
    const bool soon_enough = literal.latest_end == max_u32 || start + std::ssize(literal.bytes) <= literal.latest_end;
    if (late_enough && soon_enough) ++count;
  }
  return count;
}

TEST(LiteralSet, FindsEachOccurrenceOnceUnderAnyTiling) {
  constexpr u32 first_id = 10;
  Random random{4};
  for (u32 round = 0; round < 200; ++round) {
    const std::vector<Literal> literals = random_literals(random, random.pick({1, 5, 100}));
    ImageBuilder image;
    const LiteralSet set = compile_literals(literals, first_id, image);
    for (u32 scan = 0; scan < 5; ++scan) {
      const std::string text = text_with_some_of(literals, random);
      const Misaligned placed{text, random.below(8)};
      const i32 origin = random.one_in(2) ? 0 : static_cast<i32>(random.below(60)) - 30;
      std::vector<u32> found(literals.size());
      for (u32 from = 0, to = 0; from < text.size(); from = to) {
        to = lesser<u32>(from + random.between(1, random.pick({3, 500})), text.size());
        set.scan(image.image(), {placed.bytes(), origin}, from, to, [&](u32 id) { ++found.at(id - first_id); });
      }
      for (u32 i = 0; i < literals.size(); ++i)
        ASSERT_EQ(found[i], naive_count(literals[i], text, origin)) << "round " << round << ", literal " << i;
    }
  }
}

// The sizes of the sets and of the texts are such that each kind of filter is used, across the borders of blocks.
TEST(SimdLiteralSet, FindsWhatThePlainOneDoes) {
  if (!simd::has_vector_steps()) GTEST_SKIP() << "this processor lacks the instructions";
  Random random{7};
  for (u32 round = 0; round < 150; ++round) {
    std::vector<Literal> literals = random_literals(random, random.pick({1, 5, 30, 200, 1200}));
    for (Literal& literal : literals) {
      if (random.one_in(8)) literal.bytes = std::string(random.below(40), literal.bytes[0]) + literal.bytes;
      if (random.one_in(8)) literal.latest_end = literal.earliest_start + literal.bytes.size() + random.below(3);
    }
    ImageBuilder image;
    const LiteralSet plain = compile_literals(literals, 0, image);
    const simd::SimdLiteralSet tuned{image.image(), plain};
    simd::FoundLiterals found{static_cast<u32>(literals.size())};
    for (u32 scan = 0; scan < 20; ++scan) {
      std::string text = random.one_in(3) ? std::string(simd::Block::most_bytes - random.below(60), 'z') : "";
      text += random.one_in(4) ? literals[random.below(literals.size())].bytes : text_with_some_of(literals, random);
      const Misaligned placed{text, random.below(8)};
      const ScanText scanned{placed.bytes(), random.one_in(2) ? 0 : static_cast<i32>(random.below(100)) - 50};
      std::set<u32> wanted;
      plain.scan(image.image(), scanned, 0, text.size(), [&](u32 id) { wanted.insert(id); });
      found.clear();
      tuned.scan(scanned, found);
      std::vector<u32> ids{found.ids().begin(), found.ids().end()};
      std::ranges::sort(ids);
      ASSERT_EQ(ids, std::vector(wanted.begin(), wanted.end())) << "round " << round << ", scan " << scan;
    }
  }
}

BALEEN_ENGINE_SUITE(Matching);

struct CheckedRule {
  std::string keywords;
  std::function<bool(std::string_view)> matches;
};

// Each text is the payload of a datagram.
void expect_agreement(Options options, const std::vector<CheckedRule>& rules, const std::vector<std::string>& texts) {
  std::string rule_text;
  for (u32 i = 0; i < rules.size(); ++i) rule_text += rule(i + 1, "alert udp", rules[i].keywords);
  Traffic traffic;
  for (const std::string& text : texts) traffic.add(udp_frame(text));
  options.packet_alert_max = max_u32;
  const Inspection seen = inspect(rule_text, pcap(traffic), options);
  EXPECT_EQ(seen.skipped(), "");
  EXPECT_GT(seen.alerts.size(), rules.size());

  std::vector<u32> counts(rules.size() * texts.size());
  for (const SeenAlert& alert : seen.alerts) ++counts.at((alert.sid - 1) * texts.size() + alert.packet - 1);
  for (u32 i = 0; i < counts.size(); ++i) {
    const CheckedRule& checked = rules[i / texts.size()];
    const std::string& text = texts[i % texts.size()];
    ASSERT_EQ(counts[i], checked.matches(text) ? 1U : 0U) << checked.keywords << " on " << testing::PrintToString(text);
  }
}

std::string keyword(const char* name, i64 value) { return name + (':' + std::to_string(value)) + "; "; }

TEST_P(Matching, LiteralsAgreeWithANaiveSearch) {
  Random random{5};
  const std::vector<Literal> literals = random_literals(random, 300);
  std::vector<CheckedRule> rules;
  for (const Literal& literal : literals) {
    std::string keywords = "content:" + pattern(literal.bytes) + (literal.nocase ? "; nocase; " : "; ");
    if (literal.earliest_start != 0) keywords += keyword("offset", literal.earliest_start);
    if (literal.latest_end != max_u32) keywords += keyword("depth", literal.latest_end - literal.earliest_start);
    rules.push_back({keywords, [&](std::string_view text) { return naive_count(literal, text, 0) > 0; }});
  }
  std::vector<std::string> texts(40);
  for (std::string& text : texts)
    text = std::string(random.pick({0, 0, 240}), '.') + text_with_some_of(literals, random);
  expect_agreement(options, rules, texts);
}

// One content of a chain.
struct Link {
  std::string bytes;
  bool nocase = false;
  bool negated = false;
  bool at_end = false;
  bool relative = false;
  std::optional<i64> skip;
  std::optional<i64> span;

  std::string keywords() const {
    return (negated ? "content:!\"" : "content:\"") + bytes + "\"; " + (nocase ? "nocase; " : "") +
           (skip ? keyword(relative ? "distance" : "offset", *skip) : "") +
           (span ? keyword(relative ? "within" : "depth", *span) : "") + (at_end ? "endswith; " : "");
  }
};

Link random_link(Random& random, bool is_first) {
  Link link{random.text(random.between(1, 3), "ab"), random.one_in(4), random.one_in(4)};
  link.at_end = !link.negated && random.one_in(8);
  link.relative = !is_first && !random.one_in(4);
  if (random.one_in(2)) link.span = link.bytes.size() + random.below(5);
  if (random.one_in(2) || (link.relative && !link.span)) link.skip = i64{random.below(7)} - (link.relative ? 3 : 0);
  return link;
}

bool chain_matches(Span<const Link> links, std::string_view text, i64 cursor) {
  if (links.empty()) return true;
  const Link& link = links[0];
  const i64 size = std::ssize(link.bytes);
  const i64 start = (link.relative ? cursor : 0) + link.skip.value_or(0);
  const i64 end = link.span ? start + *link.span : std::ssize(text);
  for (i64 at = std::max<i64>(start, 0); at + size <= end; ++at) {
    if (!occurs_at(text, link.bytes, link.nocase, at) || (link.at_end && at + size != std::ssize(text))) continue;
    if (link.negated) return false;
    if (chain_matches(links.from(1), text, at + size)) return true;
  }
  return link.negated && chain_matches(links.from(1), text, cursor);
}

TEST_P(Matching, ContentChainsAgreeWithARecursiveSearch) {
  Random random{6};
  std::vector<CheckedRule> rules(500);
  for (CheckedRule& checked : rules) {
    std::vector<Link> links;
    for (u32 left = random.between(1, 4); left > 0; --left) {
      links.push_back(random_link(random, links.empty()));
      checked.keywords += links.back().keywords();
    }
    checked.matches = [links](std::string_view text) { return chain_matches(span_of(links), text, 0); };
  }
  std::vector<std::string> texts(40);
  for (std::string& text : texts) text = random.text(random.between(1, 24), "aabbAB.");
  expect_agreement(options, rules, texts);
}

CheckedRule checked_regex(const std::string& regex, const std::string& flags = "") {
  const auto oracle = std::make_shared<Pcre2>(regex, regex_options(flags));
  return {"pcre:\"/" + regex + '/' + flags + "\";",
          [oracle](std::string_view text) { return oracle->search_text(text) != "no match"; }};
}

std::string random_regex(Random& random) {
  std::string regex = random.pick({"", "", "^"});
  regex += random.pick({"(a)", "([ab]+)", "(a|bc)", "(\\w)?", "(.{2})"});
  for (u32 items = random.between(1, 4); items > 0; --items) {
    if (random.one_in(4)) regex += random.pick({"(?=a)", "(?!b)", "(?<=ab)", "(?<!c)", "\\b", "(?=.*c$)"});
    regex += random.pick({"a", "b", "c", ".", "[^a]", "\\s", "\\1", "(?:ab|a)", "(?>b+|c)"});
    regex += random.pick({"", "", "", "*", "+?", "?", "{2,3}", "++"});
  }
  return regex + random.pick({"", "", "$"});
}

TEST_P(Matching, RegexesAgreeWithPcre2) {
  Random random{7};
  std::vector<CheckedRule> rules;
  for (u32 i = 0; i < 200; ++i) {
    const std::string flags = random.pick({"", "", "i", "s", "m", "G"});
    rules.push_back(checked_regex(random_regex(random), flags));
  }
  std::vector<std::string> texts(40);
  for (std::string& text : texts) text = random.text(random.between(1, 16), "aaabbcA \n");
  expect_agreement(options, rules, texts);
}

TEST_P(Matching, ARegexThatNeedsManyFramesIsTriedAgainWithMore) {
  const std::string regex = R"(^(?:(a)|(b)|ab)*c\1\2$)";
  const std::string deep = repeated("aab", 100) + "cab";
  ASSERT_EQ(search_text(compile_regex(regex, {}), deep, 0, 64), "out of frames");
  expect_agreement(options, {checked_regex(regex)}, {deep, "abcab", std::string(300, 'a') + "cab", "b" + deep});
}

}  // namespace
}  // namespace baleen::test
