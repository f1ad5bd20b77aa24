#include "match/simd/nibble_filter.hpp"

#include <limits>
#include <tuple>

#include "match/simd/byte_odds.hpp"

namespace baleen::simd {
namespace {

constexpr u32 width = NibbleTables::width;

// The nibbles that some literals have at each place, as sets of bits.
struct Bucket {
  std::array<u16, width> low{};
  std::array<u16, width> high{};
  u64 members = 0;

  Bucket operator|(Bucket other) const {
    for (u32 i = 0; i < width; ++i) {
      other.low[i] |= low[i];
      other.high[i] |= high[i];
    }
    other.members |= members;
    return other;
  }

  // How often it admits traffic, times what that costs. Traffic is text, or binary records, which are mostly zeros
  // between small numbers.
  double cost() const {
    static constexpr u32 odds_of_high[16] = {2, 1, 5, 4, 3, 3, 10, 8, 1, 1, 1, 1, 1, 1, 1, 1};
    double in_text = 1;
    double in_records = 0.25;
    for (u32 i = 0; i < width; ++i) {
      u32 odds = 0;
      for (u32 bits = high[i]; bits != 0; bits &= bits - 1) odds += odds_of_high[lowest_bit(bits)];
      const double lows = std::popcount(low[i]) / 16.0;
      in_text *= odds / 44.0 * lows;
      in_records *= 0.6 * (low[i] & high[i] & 1) + (0.2 * (high[i] & 1) + 0.2 * std::popcount(high[i]) / 16) * lows;
    }
    return (in_text + in_records) * (8 + std::popcount(members));
  }
};

u32 rarest_offset(Bytes bytes) {
  std::pair best{max_u64, 0U};
  for (u32 at = 0; at + width <= bytes.size(); ++at) {
    u64 odds = 1;
    for (const u8 byte : bytes.slice(at, width)) odds *= byte_odds(byte);
    best = std::min(best, {odds, at});
  }
  return best.second;
}

Bucket bucket_of(Bytes bytes, bool nocase, u32 member) {
  Bucket bucket{.members = u64{1} << member};
  for (u32 i = 0; i < width; ++i) {
    bucket.low[i] = i < bytes.size() ? 1 << bytes[i] % 16 : 0xffff;
    bucket.high[i] = i < bytes.size() ? 1 << bytes[i] / 16 : 0xffff;
    if (i < bytes.size() && nocase && is_lower(to_lower(bytes[i]))) bucket.high[i] |= 1 << (bytes[i] ^ 0x20) / 16;
  }
  return bucket;
}

void merge_closest(std::vector<Bucket>& buckets) {
  std::vector<double> costs;
  costs.reserve(buckets.size());
  for (const Bucket& bucket : buckets) costs.push_back(bucket.cost());
  std::tuple<double, size_t, size_t> best{std::numeric_limits<double>::max(), 0, 0};
  for (size_t a = 0; a < buckets.size(); ++a) {
    for (size_t b = 0; b < a; ++b)
      best = std::min(best, {(buckets[a] | buckets[b]).cost() - costs[a] - costs[b], a, b});
  }
  const auto [loss, later, earlier] = best;
  buckets[earlier] = buckets[earlier] | buckets[later];
  buckets[later] = buckets.back();
  buckets.pop_back();
}

}  // namespace

NibbleFilter::NibbleFilter(Image image, const Literals& literals) {
  std::vector<Bucket> buckets;
  std::vector<Probe> probes;
  for (const FiledLiteral* literal : literals) {
    const u32 offset = rarest_offset(image[literal->bytes]);
    buckets.push_back(bucket_of(image[literal->bytes].from(offset), literal->nocase, probes.size()));
    probes.emplace_back(image, *literal, offset);
  }
  while (buckets.size() > NibbleTables::buckets) merge_closest(buckets);

  std::vector<std::pair<u32, Probe>> filed;
  for (u32 index = 0; index < buckets.size(); ++index) {
    const Bucket& bucket = buckets[index];
    for (u64 rest = bucket.members; rest != 0; rest &= rest - 1) filed.emplace_back(index, probes[lowest_bit(rest)]);
    for (u32 i = 0; i < width; ++i) {
      for (u32 nibble = 0; nibble < 16; ++nibble) {
        tables_.low[i][nibble] |= (bucket.low[i] >> nibble & 1) << index;
        tables_.high[i][nibble] |= (bucket.high[i] >> nibble & 1) << index;
      }
    }
  }
  probes_ = {NibbleTables::buckets, filed};
}

void NibbleFilter::scan(const Search& search, const Block& block) const {
  u64 passed[Block::most_bytes / Block::step];
  u8 buckets[Block::most_bytes];
  filter_by_nibbles(tables_, block, passed, buckets);
  block.for_each_passed(passed, [&](u32 position) {
    bool compared = false;
    for (u32 rest = buckets[position]; rest != 0; rest &= rest - 1) {
      for (const Probe& probe : probes_[lowest_bit(rest)]) compared |= probe.try_at(search, block, position);
    }
    return compared;
  });
}

}  // namespace baleen::simd
