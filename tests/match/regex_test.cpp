#include <gtest/gtest.h>

#include "base/error.hpp"
#include "regex_oracle.hpp"

namespace baleen::test {
namespace {

std::string times(size_t count, std::string_view text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(Regex, FindsWhatPcre2Finds) {
  const struct {
    const char *pattern, *flags, *subject, *want;
    u32 start = 0;
  } cases[] = {
      {R"()", "", "", "0-0"},
      {R"(a|ab)", "", "xab", "1-2"},
      {R"(GET)", "i", "a get", "2-5"},
      {R"(\x41\x{42}\103\o{104}\cJ\e)", "", "ABCD\n\x1b", "0-6"},
      {R"([]a-c\d-]+)", "", "x]b7-y", "1-5"},
      {R"([[:upper:]][[:^alpha:]])", "i", "ab1", "1-3"},
      {R"(\h\v\R\N)", "", "\xa0\x85\r\nx", "0-5"},
      {R"(\Qa.b\E+)", "", "axb a.bb", "4-8"},
      {R"(a{2,x})", "", "a{2,x}", "0-6"},
      {R"(a.c)", "", "a\nc", "no match"},
      {R"(a.c)", "s", "a\nc", "0-3"},
      {R"(a$)", "", "a\n", "0-1"},
      {R"(a$)", "E", "a\n", "no match"},
      {R"(^b$)", "m", "a\nb\nc", "2-3"},
      {R"(\n^)", "m", "a\n", "no match"},
      {R"(^b)", "", "ab", "no match", 1},
      {R"(\Gb)", "", "ab", "1-2", 1},
      {R"(b)", "A", "aab", "no match", 1},
      {R"((?<=a)b)", "", "ab", "1-2", 1},
      {R"(\bb\B)", "", "abc b bc", "6-7"},
      {R"([[:<:]]b[[:>:]])", "", "ab bc b", "6-7"},
      {R"(a\Kb)", "", "ab", "1-2"},
      {R"(a+?)", "", "aaa", "0-1"},
      {R"(a+?)", "G", "aaa", "0-3"},
      {R"(a++a)", "", "aaa", "no match"},
      {R"((?>a|ab)c)", "", "abc", "no match"},
      {R"((?:ab){2,3}a)", "", "ababab", "0-5"},
      {R"((?:a|bc){2,3}?d)", "", "abcaad", "1-6"},
      {R"((?:|a)*)", "", "aa", "0-0"},
      {R"((a|b)\1\g1\g{-1})", "", "abbbb", "1-5"},
      {R"((?<n>a)\k<n>\k'n'\k{n}\g{n}(?P=n))", "i", "aAaAaA", "0-6"},
      {R"((a)?b\1)", "", "b", "no match"},
      {R"((a|b\1)+)", "", "ababba", "0-6"},
      {R"((?|(a)|(b))\1)", "", "abb", "1-3"},
      {R"((?J)(?:(?<n>a)|(?<n>b))\k<n>)", "", "abb", "1-3"},
      {R"((?<!a|bc)d)", "", "ad bcd cd", "8-9"},
      {R"((?=(a+))\1b)", "", "aab", "0-3"},
      {R"((<)?a(?(1)>|!))", "", "<a! <a>", "1-3"},
      {R"((?(?!a)b|ac))", "", "ab ac", "1-2"},
      {R"((?(DEFINE)(?<byte>\d{1,3}))(?&byte)\.\g<1>)", "", "v10.200", "1-7"},
      {R"((a(?i)b|c)d)", "", "CD Cd", "3-5"},
      {"a b # c\n c(?#d)+", "x", "abcc", "0-4"},
      {R"(a(*F)|b)", "", "ab", "1-2"},
  };
  for (const auto& c : cases) {
    const RegexOptions options = regex_options(c.flags);
    EXPECT_EQ(search_text(compile_regex(c.pattern, options), c.subject, c.start), c.want) << c.pattern;
    EXPECT_EQ(Pcre2(c.pattern, options).search_text(c.subject, c.start), c.want) << c.pattern;
  }
}

std::string refusal_of(std::string_view pattern) {
  try {
    compile_regex(pattern, {});
    return "accepted";
  } catch (const Unsupported& error) {
    return std::string{"unsupported: "} + error.what();
  } catch (const Error& error) {
    return std::string{"invalid: "} + error.what();
  }
}

TEST(Regex, NamesTheCauseOfARefusal) {
  const struct {
    std::string pattern;
    const char* want;
  } cases[] = {
      {"(a", "invalid: missing ) (offset 2 of the regex)"},
      {"a)", "invalid: unmatched )"},
      {"[a", "invalid: missing ]"},
      {"[b-a]", "invalid: a range in a class is out of order"},
      {"[[:foo:]]", "invalid: unknown POSIX class"},
      {"a**", "invalid: a quantifier follows nothing"},
      {"a{65536}", "invalid: a repeat count is above 65535"},
      {"a\\", "invalid: the pattern ends in a backslash"},
      {"\\y", "invalid: \\y has no meaning"},
      {"\\x{100}", "invalid: a character code is above 255"},
      {"(a)\\2", "invalid: the regex refers to group 2"},
      {"(?<n>a)(?<n>b)", "invalid: two groups are named n"},
      {"(?<=a+)", "invalid: each alternative of a look-behind"},
      {times(65, "("), "invalid: parentheses are nested too deeply"},
      {times(65, "(?(?="), "invalid: parentheses are nested too deeply"},
      {times(70'000, "a"), "invalid: the regex is longer"},
      {"(a)" + times(40, "((?-2)(?-2))"), "invalid: the regex is too large"},
      {"\\p{L}", "unsupported: Unicode properties"},
      {"(*UTF)a", "unsupported: verbs"},
      {"a(?R)?", "unsupported: recursive patterns"},
      {"(a(?1)?)", "unsupported: recursive patterns"},
  };
  for (const auto& c : cases) EXPECT_TRUE(refusal_of(c.pattern).starts_with(c.want)) << refusal_of(c.pattern);
}

TEST(Regex, TellsWhetherTheSubjectStartMatters) {
  for (const char* pattern : {"^a", "a|\\Ab", "(?m)a^", "\\Ga"})
    EXPECT_TRUE(compile_regex(pattern, {}).uses_subject_start);
  EXPECT_TRUE(compile_regex("a", {.anchored = true}).uses_subject_start);
  EXPECT_FALSE(compile_regex("[^a]$", {}).uses_subject_start);
}

TEST(Regex, CountsDoNotGrowTheProgram) {
  EXPECT_LT(compile_regex("(?:(?:a|bc){65535}d){65535}", {}).words.size(), 2000u);
  EXPECT_EQ(search_text(compile_regex("^(?:a|bc){65535}", {}), times(70'000, "a"), 0, 8), "0-65535");
}

TEST(Regex, LongSubjectsNeedFewFramesAndSteps) {
  const struct {
    const char* pattern;
    std::string subject;
    const char* want;
  } cases[] = {
      {R"(^(?:[a-z]{4})*(?:[a-z]{2}==|[a-z]{4})$)", times(25'000, "abcd") + "ab==", "0-100004"},
      {R"(^(?:\d+,)+$)", times(25'000, "123,"), "0-100000"},
      {R"(^.*a.*b.*c.*d)", times(30'000, "abc"), "no match"},
      {R"(a.+?b.+?c.+?d(?<!cd))", times(30'000, "abc") + "d", "no match"},
      {R"(a.*b.*c)", "abc" + times(50'000, "ab"), "0-3"},
      {R"(\w+@(?!a))", times(100'000, "a") + "@a", "no match"},
      {R"([^\n]{1000}x)", times(100'000, "a") + "x", "99000-100001"},
      {R"(^(?:a+)+$)", times(100'000, "a") + "b", "no match"},
      {R"(<(?:(?!</).)*>)", "<" + times(100'000, "a") + "></>", "0-100002"},
      {R"((\w+)=.+?\1;)", "variable=" + times(100'000, " ") + "e;", "7-100011"},
      {R"((?:%3C){1000})", times(30, times(999, "%3C") + " "), "no match"},
      {R"((?:a+)+b)", times(100'000, "a"), "no match"},
  };
  for (const auto& c : cases)
    EXPECT_EQ(search_text(compile_regex(c.pattern, {}), c.subject, 0, 16), c.want) << c.pattern;
}

TEST(Regex, SaysWhichLimitItMet) {
  const CompiledRegex ambiguous = compile_regex("^(?:a|ab)*$", {});
  EXPECT_EQ(search_text(ambiguous, times(100, "a"), 0, 64), "out of frames");
  EXPECT_EQ(search_text(ambiguous, times(100, "a"), 0, 128), "0-100");
  EXPECT_EQ(search_text(compile_regex("(a)\\1", {}), "aa", 0, 0), "out of frames");
  EXPECT_EQ(search_text(compile_regex("^(?:a+)+(?<!a)", {}), times(40, "a")), "out of steps");
}

}  // namespace
}  // namespace baleen::test
