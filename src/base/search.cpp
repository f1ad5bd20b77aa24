#include "base/search.hpp"

#include <array>

namespace baleen {
namespace {

// The width that every x86-64 and every 64-bit Arm has.
using Vector = u8 __attribute__((vector_size(16)));

Vector load(const u8* at) {
  Vector bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

}  // namespace

u32 skip_with_vectors(Bytes text, Bytes needle, bool nocase, u32 from) {
  const u32 last = needle.size() - 1;
  const u8 ignored = nocase ? 0x20 : 0;
  const u8 first_byte = needle[0] | ignored;
  const u8 last_byte = needle[last] | ignored;
  const auto fits = [&](u32 at) {
    return ((load(&text[at]) | ignored) == first_byte) & ((load(&text[at + last]) | ignored) == last_byte);
  };
  using Halves = std::array<u64, 2>;
  for (; u64{from} + last + 2 * sizeof(Vector) <= text.size(); from += 2 * sizeof(Vector)) {
    const auto near = fits(from);
    const auto far = fits(from + sizeof(Vector));
    if (const auto either = std::bit_cast<Halves>(near | far); (either[0] | either[1]) == 0) continue;
    for (const Halves halves : {std::bit_cast<Halves>(near), std::bit_cast<Halves>(far)}) {
      for (const u64 half : halves) {
        if (half != 0) return from + lowest_bit(half) / 8;
        from += sizeof half;
      }
    }
  }
  return from;
}

}  // namespace baleen
