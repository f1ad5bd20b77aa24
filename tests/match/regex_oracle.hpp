#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "match/regex/regex_compiler.hpp"
#include "match/regex/regex_search.hpp"

namespace baleen::test {

// Later releases accept more: {,n}, blanks inside braces, look-behinds of varying length.
constexpr bool oracle_has_our_syntax = PCRE2_MAJOR == 10 && PCRE2_MINOR >= 38 && PCRE2_MINOR <= 42;

// From the letters that follow a rule's regex.
inline RegexOptions regex_options(std::string_view letters) {
  const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
  return {has('i'), has('s'), has('m'), has('x'), has('A'), has('E'), has('G')};
}

inline std::string span_text(size_t begin, size_t end) { return std::to_string(begin) + "-" + std::to_string(end); }

// Gives "begin-end", or the outcome in words.
inline std::string search_text(const CompiledRegex& regex, std::string_view subject, u32 start = 0,
                               u32 frame_count = 16384) {
  const std::vector<u8> exact(subject.begin(), subject.end());  // Lets a sanitizer see a read past the end.
  const auto frames = std::make_unique_for_overwrite<RegexFrame[]>(frame_count);
  const RegexMatch found = regex_search(regex.words.data(), span_of(exact), start, {frames.get(), frame_count});
  switch (found.outcome) {
    case RegexOutcome::match:
      return span_text(found.begin, found.end);
    case RegexOutcome::no_match:
      return "no match";
    case RegexOutcome::out_of_frames:
      return "out of frames";
    default:
      return "out of steps";
  }
}

// PCRE2's interpreter with its optimisations off, since a few of them change results.
class Pcre2 {
 public:
  Pcre2(std::string_view pattern, const RegexOptions& options) {
    const u32 flags = PCRE2_NO_AUTO_POSSESS | PCRE2_NO_START_OPTIMIZE | PCRE2_NO_DOTSTAR_ANCHOR |
                      options.caseless * PCRE2_CASELESS | options.dot_all * PCRE2_DOTALL |
                      options.multiline * PCRE2_MULTILINE | options.extended * PCRE2_EXTENDED |
                      options.anchored * PCRE2_ANCHORED | options.dollar_end_only * PCRE2_DOLLAR_ENDONLY |
                      options.ungreedy * PCRE2_UNGREEDY;
    int error = 0;
    PCRE2_SIZE error_offset = 0;
    code_.reset(pcre2_compile(bytes_of(pattern).data(), pattern.size(), flags, &error, &error_offset, nullptr));
    pcre2_set_match_limit(context_.get(), 1'000'000);
  }

  bool valid() const { return code_ != nullptr; }

  std::string search_text(std::string_view subject, u32 start = 0) const {
    const int result =
        pcre2_match(code_.get(), bytes_of(subject).data(), subject.size(), start, 0, data_.get(), context_.get());
    if (result < 0) return result == PCRE2_ERROR_NOMATCH ? "no match" : "gave up";
    const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(data_.get());
    return span_text(offsets[0], offsets[1]);
  }

 private:
  template <class T>
  using Owner = std::unique_ptr<T, void (*)(T*)>;

  Owner<pcre2_code> code_{nullptr, pcre2_code_free};
  Owner<pcre2_match_data> data_{pcre2_match_data_create(1, nullptr), pcre2_match_data_free};
  Owner<pcre2_match_context> context_{pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

}  // namespace baleen::test
