#include "baleen/patterns.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "base/error.hpp"
#include "match/regex_oracle.hpp"
#include "support/random.hpp"

namespace baleen::test::patterns {
namespace {

using namespace std::string_literals;

// A pattern, and where in the stream its match ends.
using Ends = std::vector<std::pair<u32, u32>>;
constexpr u32 only_at_end = 1 << 20;  // Added to the offset of a match that at_end() reports.

resumable::Header header_of(const std::vector<u32>& words) { return resumable::Image{span_of(words)}.header(); }

Ends ends_found(const std::vector<u32>& words, std::string_view stream, Random& random) {
  const PatternSet set{span_of(words)};
  PatternState state{};
  Ends ends;
  for (u32 done = 0; done < stream.size();) {
    const Bytes chunk = bytes_of(stream).slice(done, random.below(random.pick({3, 60})));
    set.scan(state, chunk, [&](u32 pattern, u32 end) { ends.emplace_back(pattern, done + end); });
    done += chunk.size();
  }
  set.at_end(state, [&](u32 pattern) { ends.emplace_back(pattern, only_at_end + stream.size()); });
  std::ranges::sort(ends);
  return ends;
}

// Asks PCRE2 about each prefix of the stream, with one more byte so that $ fails.
void add_pcre2_ends(const Pattern& pattern, u32 index, std::string_view stream, bool ignores_nul, Ends& ends) {
  const RegexOptions options{.caseless = pattern.caseless, .dot_all = pattern.dot_all, .dollar_end_only = true};
  const Pcre2 midway{"(?:" + pattern.text + R"()(?=#\z))", options}, last{"(?:" + pattern.text + R"()\z)", options};
  const auto matches = [](const Pcre2& regex, const std::string& subject) {
    const std::string outcome = regex.search_text(subject);
    EXPECT_NE(outcome, "gave up");
    return outcome != "no match";
  };
  std::string prefix;
  bool matched = false;
  for (u32 i = 0; i < stream.size(); ++i) {
    if (ignores_nul && stream[i] == '\0') continue;
    prefix += stream[i];
    matched = matches(midway, prefix + "#");
    if (matched) ends.emplace_back(index, i + 1);
  }
  if (!matched && matches(last, prefix)) ends.emplace_back(index, only_at_end + stream.size());
}

Ends pcre2_ends(const std::vector<Pattern>& patterns, std::string_view stream, bool ignores_nul = false) {
  Ends ends;
  for (u32 i = 0; i < patterns.size(); ++i) add_pcre2_ends(patterns[i], i, stream, ignores_nul, ends);
  return ends;
}

std::string random_regex(Random& random, u32 depth) {
  std::string text;
  for (u32 items = random.between(1, 3); items > 0; --items) {
    if (random.one_in(12)) text += random.pick({"^", "$"});
    if (depth > 0 && random.one_in(4)) {
      text += "(" + random_regex(random, depth - 1);
      text += "|" + random_regex(random, depth - 1) + ")";
      text += random.pick({"", "", "?", "{2}", "+"});
    } else {
      text += random.pick({"a", "a", "b", "B", "c", ".", "[ab]", "[^a]", "\\n", "\\x00"});
      text += random.pick({"", "", "", "", "?", "*", "+?", "{2}", "{0,3}", "{2,}"});
    }
  }
  return text;
}

Pattern random_pattern(Random& random) {
  for (;;) {
    Pattern pattern{.text = random.pick({"", "", "^"}), .caseless = random.one_in(3), .dot_all = random.one_in(2)};
    pattern.text += random_regex(random, 1);
    if (random.one_in(5)) pattern.text += '$';
    if (Pcre2{pattern.text, {}}.search_text("") == "no match") return pattern;
  }
}

TEST(ResumablePatterns, AgreeWithPcre2WhereverTheStreamIsCut) {
  Random random{1};
  size_t matches = 0;
  u32 nfas = 0, most_dfas = 0;
  for (u32 round = 0; round < 60; ++round) {
    std::vector<Pattern> patterns(random.between(1, 14));
    std::string listing;
    for (Pattern& pattern : patterns) listing += (pattern = random_pattern(random)).text + "  ";
    const PatternOptions options{.ignores_nul = random.one_in(3), .max_states = random.pick({2u, 12u, 200u})};
    const std::vector<u32> words = compile_patterns(patterns, options);
    nfas += header_of(words).nfa_count;
    most_dfas = greater(most_dfas, header_of(words).dfa_count);
    for (u32 i = 0; i < 3; ++i) {
      const std::string stream = random.text(random.below(24), "aaabbABc\n\0"s);
      const Ends wanted = pcre2_ends(patterns, stream, options.ignores_nul);
      ASSERT_EQ(ends_found(words, stream, random), wanted) << listing << testing::PrintToString(stream);
      matches += wanted.size();
    }
  }
  EXPECT_GT(matches, 1000u);
  EXPECT_GT(nfas, 50u);
  EXPECT_GT(most_dfas, resumable::dfas_abreast);
}

TEST(ResumablePatterns, AnExplodingPatternRunsAsAnNfa) {
  const std::vector<Pattern> patterns{{"a.{70}b"}, {"abc"}, {"a(.{20}|c+b){2,3}c$"}, {"^.{0,90}a.{31}(bc)+"}};
  const std::vector<u32> words = compile_patterns(patterns, {.max_states = 300});
  EXPECT_EQ(header_of(words).nfa_count, 3u);
  Random random{2};
  for (u32 i = 0; i < 6; ++i) {
    const std::string stream = random.text(130, "abc") + "c";
    EXPECT_EQ(ends_found(words, stream, random), pcre2_ends(patterns, stream)) << stream;
  }
}

TEST(ResumablePatterns, ThousandsOfLiteralsShareOneDfa) {
  Random random{3};
  std::vector<Pattern> patterns(2000);
  for (Pattern& pattern : patterns) pattern = {random.text(random.between(3, 7), "a.(\0"s), true};
  const std::vector<u32> words = compile_patterns(patterns, {.max_states = 100});
  EXPECT_EQ(header_of(words).dfa_count, 1u);

  const std::string stream = random.text(200, "aa..((\0\0A"s);
  Ends wanted;
  for (u32 i = 0; i < patterns.size(); ++i) {
    const std::string& text = patterns[i].text;
    for (size_t at = stream.find(text); at != std::string::npos; at = stream.find(text, at + 1))
      wanted.emplace_back(i, at + text.size());
  }
  EXPECT_GT(wanted.size(), 100u);
  EXPECT_EQ(ends_found(words, stream, random), wanted);
}

TEST(ResumablePatterns, FirstMatchTakesEachChunkForTheLast) {
  const std::vector<Pattern> patterns{{"^ab$"}, {"D.", true, true}, {"b"}};
  const std::vector<u32> words = compile_patterns(patterns);
  const PatternSet set{span_of(words)};
  PatternState state{};
  const std::pair<const char*, u32> steps[] = {{"a", no_pattern}, {"b", 0}, {"dx", no_pattern}, {"bd", 2}, {".b", 1}};
  for (const auto& [chunk, wanted] : steps) EXPECT_EQ(set.first_match(state, bytes_of(chunk)), wanted) << chunk;

  const std::vector<u32> no_words = compile_patterns({});
  state = {};
  EXPECT_EQ(PatternSet{span_of(no_words)}.first_match(state, bytes_of("ab")), no_pattern);
}

TEST(ResumablePatterns, AnchoredPatternsDieApartFromTheOthers) {
  const std::vector<u32> words = compile_patterns(std::vector<Pattern>{{"^ab.*c"}, {"xyz"}, {"^b"}});
  ASSERT_EQ(header_of(words).dfa_count, 2u);
  PatternState state{};
  PatternSet{span_of(words)}.first_match(state, bytes_of("ac"));
  EXPECT_EQ(state.cells[1], resumable::dead_state);
}

std::string refusal_of(const std::vector<Pattern>& patterns, const PatternOptions& options = {}) try {
  compile_patterns(patterns, options);
  return "compiled";
} catch (const Error& error) {
  return error.what();
}

TEST(ResumablePatterns, ARefusalNamesThePatternAndTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"(a)\\1", "back references"},    {"a(?=b)", "look-around"}, {"(?<!a)b", "look-around"},
      {"a\\b", "look-around"},          {"a++b", "possessive"},    {"a*", "empty string"},
      {"^$", "empty string"},           {"(a", "missing )"},       {"a{9000}", "too large"},
      {"((){999}){999}a", "too large"},
  };
  for (const auto& [text, cause] : cases) {
    const std::string refusal = refusal_of({{"fine"}, {text}});
    EXPECT_TRUE(refusal.starts_with("pattern 1 (" + text + "): ")) << refusal;
    EXPECT_NE(refusal.find(cause), std::string::npos) << refusal;
  }
  EXPECT_EQ(refusal_of({{.is_literal = true, .name = "blank"}}), "pattern blank: it matches the empty string");
}

TEST(ResumablePatterns, ASetThatOutgrowsTheStateIsRefused) {
  std::vector<Pattern> patterns{{"a.{950}b"}};
  for (char letter = 'c'; letter < 'w'; ++letter) patterns.push_back({letter + ".*!"s});
  EXPECT_NE(refusal_of(patterns, {.max_states = 8}).find("too many for a stream's state"), std::string::npos);
}

}  // namespace
}  // namespace baleen::test::patterns
