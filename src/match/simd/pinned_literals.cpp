#include "match/simd/pinned_literals.hpp"

#include <algorithm>
#include <set>

namespace baleen::simd {
namespace {

constexpr u32 farthest = 64;

}  // namespace

bool PinnedLiterals::takes(const FiledLiteral& literal) {
  const u32 size = literal.bytes.count;
  return size <= 6 && literal.latest_end <= farthest &&
         literal.latest_end < u64{literal.earliest_start} + size + (size < 4 ? 4 : 2);
}

u64 PinnedLiterals::hash(Place place, u64 bytes) {
  return ((bytes | 0x20 * each_byte) << (64 - 8 * place.width) >> 16 | place.start) * 0x9e3779b97f4a7c15;
}

PinnedLiterals::PinnedLiterals(Image image, const Literals& literals) {
  const u32 bucket_bits = std::bit_width(literals.size() | 1);
  shift_ = 58 - bucket_bits;
  is_filed_.resize(size_t{1} << bucket_bits);
  std::set<Place> places;
  std::vector<std::pair<u32, Entry>> filed;
  for (const FiledLiteral* literal : literals) {
    const Bytes bytes = image[literal->bytes];
    u64 word = 0;
    std::memcpy(&word, bytes.data(), bytes.size());
    for (u32 start = literal->earliest_start; start + bytes.size() <= literal->latest_end; ++start) {
      const Place place = *places.insert({start, bytes.size() == 3 ? 2 : lesser(bytes.size(), 5U)}).first;
      const u64 slot = hash(place, word) >> shift_;
      is_filed_[slot / 64] |= u64{1} << slot % 64;
      filed.emplace_back(slot / 64, Entry{literal, hash(place, word)});
      reach_ = greater(reach_, literal->latest_end);
    }
  }
  places_.assign(places.begin(), places.end());
  entries_ = {1U << bucket_bits, filed};
}

void PinnedLiterals::scan(const Search& search) const {
  const auto [bytes, origin] = search.text;
  const i64 missing = greater<i64>(-i64{origin}, 0);
  const Bytes near = bytes.from(greater(origin, 0));
  if (missing >= reach_ || near.empty()) return;
  u8 padded[farthest + sizeof(u64)];
  const u8* from_origin = near.data();
  if (missing != 0 || near.size() < sizeof padded) {
    std::ranges::fill(padded, 0);
    std::ranges::copy(near.first(sizeof padded - missing), padded + missing);
    from_origin = padded;
  }
  for (const Place place : places_) {
    const u64 seen = hash(place, load_aligned(from_origin + place.start));
    const u64 slot = seen >> shift_;
    if ((is_filed_[slot / 64] >> slot % 64 & 1) == 0) continue;
    for (const Entry& entry : entries_[slot / 64]) {
      if (entry.hash == seen) search.confirm(*entry.literal, i64{origin} + place.start);
    }
  }
}

}  // namespace baleen::simd
