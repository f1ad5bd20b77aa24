#include "support/wire.hpp"

#include "base/ascii.hpp"

namespace baleen::test {

std::string little_endian(u64 value, u32 size) {
  std::string bytes;
  for (; bytes.size() < size; value >>= 8) bytes += static_cast<char>(value);
  return bytes;
}

std::string big_endian(u64 value, u32 size) {
  const std::string bytes = little_endian(value, size);
  return {bytes.rbegin(), bytes.rend()};
}

std::string sized(u32 length_size, std::string_view body) { return big_endian(body.size(), length_size).append(body); }

std::string hex(std::string_view digits) {
  std::string bytes;
  for (size_t at = 0; (at = digits.find_first_not_of(' ', at)) != std::string_view::npos; at += 2) {
    bytes += static_cast<char>(digit_value(digits.at(at)) << 4 | digit_value(digits.at(at + 1)));
  }
  return bytes;
}

std::string pattern(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text = "\"|";
  for (const u8 byte : bytes) text += {digits[byte >> 4], digits[byte & 15]};
  return text + "|\"";
}

std::string repeated(std::string_view text, u32 times) {
  std::string result;
  for (u32 i = 0; i < times; ++i) result += text;
  return result;
}

std::string patched(std::string bytes, size_t offset, std::string_view replacement) {
  bytes.replace(offset, replacement.size(), replacement);
  return bytes;
}

}  // namespace baleen::test
