#pragma once

#include <optional>

#include "match/regex/pattern_reader.hpp"
#include "match/regex/symbol_set.hpp"

// The syntax that stands for one byte of the subject: escapes and character classes.
namespace baleen::regex {

// After a backslash: reads an escape such as \d, if that is what follows.
std::optional<SymbolSet> read_set_escape(PatternReader& in);

// After a backslash: reads an escape such as \n, \x41, \101 or \. and gives its byte.
u32 read_byte_escape(PatternReader& in);

// After a [: reads a class through its ].
SymbolSet read_class(PatternReader& in, bool caseless, bool ignore_blanks);

}  // namespace baleen::regex
