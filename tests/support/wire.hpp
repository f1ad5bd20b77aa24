#pragma once

#include <string>
#include <string_view>

#include "base/types.hpp"

// Bytes are kept in strings, so that + joins them and a failed test can print them.
namespace baleen::test {

std::string big_endian(u64 value, u32 size);
std::string little_endian(u64 value, u32 size);

// The body, led by its big-endian length.
std::string sized(u32 length_size, std::string_view body);

// Spaces between the digits are ignored.
std::string hex(std::string_view digits);

// The bytes as the value of a `content` keyword, quotes included.
std::string pattern(std::string_view bytes);

std::string repeated(std::string_view text, u32 times);
std::string patched(std::string bytes, size_t offset, std::string_view replacement);

}  // namespace baleen::test
