#include "match/simd/gram_filter.hpp"

#include <algorithm>

#include "match/simd/byte_odds.hpp"

namespace baleen::simd {
namespace {

// A gram costs what it passes in traffic, and more for each literal that it then has to tell apart. Rule writers quote
// traffic, so one that many literals hold is probably common there too.
class GramCosts {
 public:
  GramCosts(Image image, const Literals& literals, const GramBits& bits, u32 width)
      : bits_{bits}, width_{width}, shift_{std::max(26 - static_cast<int>(std::bit_width(literals.size())), 8)} {
    counts_.resize(size_t{1} << (32 - shift_));
    for (u32 byte = 0; byte < odds_.size(); ++byte) odds_[byte] = static_cast<float>(byte_odds(byte));
    for (const FiledLiteral* literal : literals) {
      for (u32 at = 0; at + width <= literal->bytes.count; ++at) ++counts_[slot(image[literal->bytes], at)].held;
    }
  }

  // Gives the offset of the first of the literal's grams.
  u32 choose(Bytes bytes) {
    costs_.clear();
    for (u32 at = 0; at + width_ <= bytes.size(); ++at) costs_.push_back(cost(bytes, at));
    for (u32 at = 0; at + bits_.stride <= costs_.size(); ++at) costs_[at] += costs_[at + bits_.stride - 1];
    const auto best =
        static_cast<u32>(std::min_element(costs_.begin(), costs_.end() - (bits_.stride - 1)) - costs_.begin());
    for (u32 i = 0; i < bits_.stride; ++i) ++counts_[slot(bytes, best + i)].filed;
    return best;
  }

 private:
  struct Count {
    float held = 0;
    float filed = 0;
  };

  u32 slot(Bytes bytes, u32 at) const { return bits_.hash(gram_at(bytes, at, width_)) >> shift_; }

  float cost(Bytes bytes, u32 at) const {
    const Count count = counts_[slot(bytes, at)];
    float odds = count.held * (4 + count.filed);
    for (u32 i = 0; i < width_; ++i) odds *= i > 0 && bytes[at + i] == bytes[at + i - 1] ? 64 : odds_[bytes[at + i]];
    return odds;
  }

  const GramBits& bits_;
  u32 width_;
  int shift_;
  std::array<float, 256> odds_{};
  std::vector<Count> counts_;
  std::vector<float> costs_;
};

}  // namespace

GramFilter::GramFilter(Image image, const Literals& literals, u32 width, u32 stride) {
  // Up to 16 KiB stay in the first cache beside the text. Past a gram for each word, strays cost more than its misses.
  const u32 gram_bits = std::bit_width(literals.size() * stride);
  const u32 word_bits = std::min(std::max(std::min(gram_bits + 3, 12U), gram_bits - 1), 22U);
  bits_ = {std::vector<u32>(size_t{1} << word_bits), gram_factor(width), 32 - word_bits, stride};
  bucket_shift_ = 31 - gram_bits;

  GramCosts costs{image, literals, bits_, width};
  std::vector<std::pair<u32, Probe>> filed;
  for (const FiledLiteral* literal : literals) {
    const u32 first = costs.choose(image[literal->bytes]);
    for (u32 offset = first; offset < first + stride; ++offset) {
      const u32 hash = bits_.hash(gram_at(image[literal->bytes], offset, width));
      bits_.add(hash);
      filed.emplace_back(hash >> bucket_shift_, Probe{image, *literal, offset});
    }
  }
  probes_ = {2U << gram_bits, filed};
}

void GramFilter::scan(const Search& search, const Block& block) const {
  u64 passed[Block::most_bytes / Block::step];
  filter_by_grams(bits_, block, passed);
  block.for_each_passed(passed, [&](u32 position) {
    const u32 hash = bits_.hash(static_cast<u32>(load_aligned(block.bytes + position)));
    bool compared = false;
    for (const Probe& probe : probes_[hash >> bucket_shift_]) compared |= probe.try_at(search, block, position);
    return compared;
  });
}

}  // namespace baleen::simd
