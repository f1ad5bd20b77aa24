#include "match/simd/simd_literal_set.hpp"

#include <algorithm>

namespace baleen::simd {
namespace {

constexpr u32 gram_width = 4;

}  // namespace

SimdLiteralSet::SimdLiteralSet(Image image, LiteralSet set) : image_{image} {
  Literals pinned;
  Literals near_start;
  Literals anywhere;
  for (const GramTable& table : image[set.tables]) {
    for (const FiledLiteral& literal : image[table.literals]) {
      const bool is_near = literal.bytes.count < gram_width && literal.latest_end <= GramTable::near_start;
      (PinnedLiterals::takes(literal) ? pinned : is_near ? near_start : anywhere).push_back(&literal);
    }
  }
  pinned_ = {image, pinned};
  near_start_.add(image, near_start);
  anywhere_.add(image, anywhere);
}

void SimdLiteralSet::Filters::add(Image image, const Literals& literals) {
  std::array<Literals, gram_width + 2> by_size;
  for (const FiledLiteral* literal : literals) {
    reach = std::max(reach, literal->latest_end);
    by_size[std::min(literal->bytes.count, gram_width + 1)].push_back(literal);
  }
  Literals few;
  for (u32 size = 1; size < by_size.size(); ++size) {
    Literals& alike = by_size[size];
    const bool is_long = size > gram_width;
    if (alike.size() > (is_long ? 2 * NibbleTables::buckets : 2 * NibbleFilter::most_literals)) {
      grams.emplace_back(image, alike, is_long ? gram_width : size, is_long ? 2 : 1);
      continue;
    }
    std::ranges::stable_sort(alike, {}, [&](const FiledLiteral* literal) { return text_of(image[literal->bytes]); });
    few.insert(few.end(), alike.begin(), alike.end());
  }
  const auto count = std::ssize(few);
  const auto groups = (count + NibbleFilter::most_literals - 1) / NibbleFilter::most_literals;
  for (i64 i = 0; i < groups; ++i)
    nibbles.emplace_back(image, Literals{few.begin() + count * i / groups, few.begin() + count * (i + 1) / groups});
}

void SimdLiteralSet::Filters::scan(const Search& search, Block block) const {
  const u32 end = search.text.size_within(reach);
  if (reach == 0 || end <= block.start) return;
  block.size = lesser(block.size, end - block.start);
  for (const NibbleFilter& filter : nibbles) filter.scan(search, block);
  for (const GramFilter& filter : grams) filter.scan(search, block);
}

void SimdLiteralSet::scan(ScanText text, FoundLiterals& found) const {
  const Search search{image_, text, found};
  pinned_.scan(search);
  const u32 reach = greater(near_start_.reach, anywhere_.reach);
  const u32 size = reach == 0 ? 0 : text.size_within(reach);
  alignas(Block::step) thread_local u8 room[Block::step + Block::most_bytes + Block::step];
  u8* const copy = room + Block::step;
  for (u32 start = 0; start < size; start += Block::most_bytes) {
    const u32 lead = lesser(start, Block::lead);
    const Bytes copied = text.bytes.slice(start - lead, lead + lesser(size - start, Block::most_bytes) + sizeof(u64));
    // GCC turns a memcpy of bounded size into string instructions, which are slower than the library.
    std::memmove(copy - lead, copied.data(), copied.size());
    const Block block{copy, start, lesser(size - start, Block::most_bytes)};
    near_start_.scan(search, block);
    anywhere_.scan(search, block);
  }
}

}  // namespace baleen::simd
