#pragma once

#include <string_view>
#include <vector>

#include "base/types.hpp"

namespace baleen {

struct RegexOptions {
  bool caseless = false;
  bool dot_all = false;
  bool multiline = false;
  bool extended = false;
  bool anchored = false;
  bool dollar_end_only = false;
  bool ungreedy = false;
  bool keeps_first_group = false;  // After a match, the first frame then has its begin and end.
  u32 first_group = 1;             // The number of that group.
};

struct CompiledRegex {
  std::vector<u32> words;           // The program for regex_search: flat and position independent.
  bool uses_subject_start = false;  // The pattern is anchored, or holds ^, \A or \G.
  u32 group_count = 0;
};

// Compiles PCRE2 syntax for subjects of bytes, with LF as the newline. Thread-safe.
// Throws Error for an invalid pattern, and Unsupported for verbs, callouts, Unicode and recursion.
CompiledRegex compile_regex(std::string_view pattern, const RegexOptions& options);

}  // namespace baleen
