#include <gtest/gtest.h>

#include <optional>
#include <random>

#include "base/error.hpp"
#include "regex_oracle.hpp"

namespace baleen::test {
namespace {

// Patterns and subjects share a tiny alphabet, so that matches and near misses are both common.
class Dice {
 public:
  u32 below(size_t bound) { return static_cast<u32>(random_() % bound); }
  std::string pick(std::initializer_list<const char*> choices) { return choices.begin()[below(choices.size())]; }

  std::string flags() {
    std::string letters;
    for (const char letter : std::string_view{"ismxAEG"})
      if (below(6) == 0) letters += letter;
    return letters;
  }

  std::string subject(std::string_view alphabet) {
    std::string text;
    const u32 longest_run = below(4) == 0 ? 12 : 1;
    for (u32 runs = below(below(4) == 0 ? 40 : 10); runs > 0; --runs) {
      const char letter = alphabet[below(alphabet.size())];
      text.append(1 + below(longest_run), letter);
    }
    return text;
  }

  std::string pattern(u32 depth) {
    std::string text = sequence(depth);
    while (below(4) == 0) text += "|" + sequence(depth);
    return text;
  }

  std::string flat_pattern() {
    std::string text = pick({"", "", "^"});
    const bool captures = below(4) == 0;
    if (captures) text += pick({"(.)", "(a*)", "(\\w+)", "(b)?"});
    for (u32 items = 2 + below(5); items > 0; --items) {
      text += pick(
          {"a", "b", "c", ".", ".", "[ab]", "[^a]", "\\w", "(?:a|bc)", "(?:a.)", "(?:(?!ab).)", "(?:(?!b|c$)\\w)"});
      if (below(2) == 0) text += quantifier();
      if (captures && below(3) == 0) text += "\\1";
    }
    return text + pick({"", "", "$", "\\b", "(?<!ab)"});
  }

  std::string syntax_soup() {
    std::string text;
    for (u32 tokens = 1 + below(8); tokens > 0; --tokens) {
      if (below(6) == 0)
        text += static_cast<char>(below(8) == 0 ? below(256) : ' ' + below(95));
      else
        text +=
            pick({"a",   "b",         "A",          "1",     "2",    "0",     "8",   "-",   "-",   "^",   "$",   "[",
                  "[",   "]",         "]",          "(",     "(",    ")",     ")",   ")",   "(?",  "(?",  "\\",  "\\",
                  "\\",  "|",         "*",          "+",     "?",    "{1}",   "{1,", "}",   "{",   "<",   ">",   "'",
                  ":",   "=",         "!",          "#",     " ",    "\n",    "\\Q", "\\E", "\\x", "\\g", "\\k", "\\d",
                  "\\c", "[:alpha:]", "[:^lower:]", "(?<a>", "(?x)", "(?xx)", "(?(", "(?#", "i",   "P",   "(a)"});
    }
    return text;
  }

 private:
  std::string sequence(u32 depth) {
    std::string text;
    for (u32 items = below(5); items > 0; --items) {
      if (below(8) == 0) {
        text += pick({"^", "$", "\\b", "\\B", "\\A", "\\Z", "\\z", "\\G", "\\K", "(?i)", "(?s)", "(?-i)", "(?m)"});
        continue;
      }
      text += atom(depth);
      if (below(5) < 2) text += quantifier();
    }
    return text;
  }

  std::string quantifier() {
    const std::string counts = pick({"*", "*", "+", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}", "{0}", "{3,11}", "{9}"});
    return counts + pick({"", "", "", "?", "?", "+"});
  }

  std::string atom(u32 depth) {
    if (depth > 0 && below(3) == 0) return group(depth - 1);
    if (below(12) == 0) return pick({"\\1", "\\1", "\\2", "\\g{-1}", "(?1)", "(?<=a)", "(?<!b|ca)", "(?<=\\b.{2})"});
    return pick({"a", "a", "b", "b", "c", "A", "ab", ".", "[ab]", "[^a]", "\\w", "\\s", "\\n", "\\R"});
  }

  std::string group(u32 depth) {
    if (below(8) != 0) {
      const std::string opener = pick({"(", "(", "(", "(?:", "(?:", "(?>", "(?=", "(?!", "(?|", "(?i:"});
      return opener + pattern(depth) + ")";
    }
    std::string text = pick({"(?(1)", "(?(?=a)", "(?(?!(b))", "(?(?<=a)"});
    text += sequence(depth) + "|";
    return text + sequence(depth) + ")";
  }

  std::mt19937 random_{1};  // Some seeds meet a fault of PCRE2 10.42, which takes (?:a|^){0}b to be anchored.
};

void compare(Dice& dice, const std::string& pattern, std::string_view alphabet) {
  const std::string flags = dice.flags();
  SCOPED_TRACE("/" + pattern + "/" + flags);
  const Pcre2 oracle{pattern, regex_options(flags)};
  CompiledRegex regex;
  try {
    regex = compile_regex(pattern, regex_options(flags));
  } catch (const Unsupported&) {
    return;
  } catch (const Error& error) {
    ASSERT_FALSE(oracle.valid() && oracle_has_our_syntax) << error.what();
    return;
  }
  ASSERT_TRUE(oracle.valid());
  for (u32 i = 0; i < 12; ++i) {
    const std::string subject = dice.subject(alphabet);
    const u32 start = i % 4 == 0 ? dice.below(subject.size() + 1) : 0;
    const std::string found = search_text(regex, subject, start), wanted = oracle.search_text(subject, start);
    if (found.starts_with("out of") || wanted == "gave up") return;
    ASSERT_EQ(found, wanted) << testing::PrintToString(subject) << " from " << start;
    const std::string cramped = search_text(regex, subject, start, dice.below(8));
    ASSERT_TRUE(cramped == found || cramped == "out of frames") << testing::PrintToString(subject);
  }
}

constexpr u32 rounds = 10'000;

TEST(RegexRandom, NestedPatternsAgreeWithPcre2) {
  Dice dice;
  for (u32 i = 0; i < rounds && !HasFailure(); ++i) compare(dice, dice.pattern(i % 4), "aaabbcAB \n");
}

TEST(RegexRandom, ChainsOfRepeatsAgreeWithPcre2) {
  Dice dice;
  for (u32 i = 0; i < rounds && !HasFailure(); ++i) compare(dice, dice.flat_pattern(), "aaabbbc\n");
}

TEST(RegexRandom, ArbitrarySyntaxAgreesWithPcre2) {
  if (!oracle_has_our_syntax) GTEST_SKIP() << "this PCRE2 reads some syntax differently from 10.42";
  Dice dice;
  for (u32 i = 0; i < 5 * rounds && !HasFailure(); ++i) compare(dice, dice.syntax_soup(), "aabA12-]^ \n\x01{");
}

}  // namespace
}  // namespace baleen::test
