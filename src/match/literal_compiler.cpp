#include "match/literal_compiler.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <unordered_map>

namespace baleen {
namespace {

// Padding and indentation: runs of these are common in traffic however rare they are in the literals.
u32 filler_bytes(u32 gram, u32 width) {
  u32 count = 0;
  for (u32 i = 0; i < width; ++i) {
    const u8 byte = static_cast<u8>(gram >> 8 * i);
    if (byte == 0 || byte == 0x20 || byte == 0xff || (i > 0 && byte == static_cast<u8>(gram >> 8 * (i - 1)))) ++count;
  }
  return count;
}

// Rule writers quote traffic, so a gram that few literals hold is probably rare in traffic too.
class GramChooser {
 public:
  explicit GramChooser(const std::vector<Literal>& literals) {
    for (const Literal& literal : literals) {
      for (size_t at = 0; at + 4 <= literal.bytes.size(); ++at) ++occurrences_[gram_at(bytes_of(literal.bytes), at, 4)];
    }
  }

  u16 choose(std::string_view bytes, u32 width) {
    size_t best = 0;
    u64 lowest = max_u64;
    for (size_t at = 0; at + width <= bytes.size(); ++at) {
      const u32 gram = gram_at(bytes_of(bytes), at, width);
      const u64 cost = u64{occurrences_[gram] + 1} << 2 * filler_bytes(gram, width);
      if (cost < lowest) std::tie(lowest, best) = std::pair{cost, at};
    }
    ++occurrences_[gram_at(bytes_of(bytes), best, width)];
    return static_cast<u16>(best);
  }

 private:
  std::unordered_map<u32, u32> occurrences_;
};

// The filters of short grams are nearly exact. For long ones a word for each literal passes about one stray in 200, and
// 2^13 words still fit a GPU block's memory.
u32 filter_index_bits(u32 width, u32 count_bits) {
  if (width < 4) return width == 2 ? 10 : 8;
  return count_bits > 13 ? 14 : std::clamp(count_bits + 1, 8U, 13U);
}

GramTable build_table(std::vector<FiledLiteral> literals, u32 width, std::vector<u32>& filters, ImageBuilder& image) {
  const u32 bucket_bits = std::bit_width(literals.size());
  const u32 filter_bits = filter_index_bits(width, bucket_bits);
  GramTable table{{}, {}, static_cast<u32>(filters.size()), width, 32 - filter_bits, 32 - bucket_bits, 0};
  std::ranges::stable_sort(
      literals, {}, [&](const FiledLiteral& filed) { return filed.gram * gram_factor(width) >> table.bucket_shift; });

  filters.resize(filters.size() + (size_t{1} << filter_bits));
  std::vector<u32> starts((size_t{1} << bucket_bits) + 1);
  for (const FiledLiteral& filed : literals) {
    const u32 hash = filed.gram * gram_factor(width);
    filters[table.filter_offset + (hash >> table.filter_shift)] |=
        1U << GramTable::first_bit(hash, width == 4) | (width == 4 ? 1U << GramTable::second_bit(hash) : 0);
    ++starts[(hash >> table.bucket_shift) + 1];
    table.reach = std::max(table.reach, filed.latest_end);
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  table.bucket_starts = image.add(starts);
  table.literals = image.add(literals);
  return table;
}

}  // namespace

LiteralSet compile_literals(const std::vector<Literal>& literals, u32 first_id, ImageBuilder& image) {
  GramChooser chooser{literals};
  std::map<std::pair<u32, bool>, std::vector<FiledLiteral>> by_table;
  for (u32 id = first_id; const Literal& literal : literals) {
    const auto width = static_cast<u32>(std::min<size_t>(std::bit_floor(literal.bytes.size()), 4));
    const u16 offset = chooser.choose(literal.bytes, width);
    by_table[{width, width < 4 && literal.latest_end <= GramTable::near_start}].push_back(
        {image.add(bytes_of(literal.bytes)), gram_at(bytes_of(literal.bytes), offset, width), id++,
         literal.earliest_start, literal.latest_end, offset, literal.nocase});
  }
  std::vector<u32> filters;
  LiteralSet set;
  std::vector<GramTable> tables;
  for (auto& [key, filed] : by_table) {
    tables.push_back(build_table(std::move(filed), key.first, filters, image));
    set.reach = std::max(set.reach, tables.back().reach);
  }
  set.tables = image.add(tables);
  set.filters = image.add(filters);
  return set;
}

}  // namespace baleen
