#pragma once

#include <optional>
#include <vector>

#include "match/literal_set.hpp"

// What the filters of a SimdLiteralSet share: how a position that one of them passes is confirmed.
namespace baleen::simd {

// The literals that one text holds, each once.
class FoundLiterals {
 public:
  explicit FoundLiterals(u32 id_limit) : is_found_(id_limit) {}

  Span<const u32> ids() const { return span_of(ids_); }
  bool has(u32 id) const { return is_found_[id] != 0; }

  void add(u32 id) {
    is_found_[id] = 1;
    ids_.push_back(id);
  }
  void clear() {
    for (const u32 id : ids_) is_found_[id] = 0;
    ids_.clear();
  }

 private:
  std::vector<u8> is_found_;
  std::vector<u32> ids_;
};

struct Search {
  Image image;
  ScanText text;
  FoundLiterals& found;

  void confirm(const FiledLiteral& literal, i64 start) const {
    if (start >= 0 && !found.has(literal.id) && literal.lies_at(image, text, static_cast<u32>(start)))
      found.add(literal.id);
  }
};

// A stretch of the text, copied so that whole vectors can be read across its ends. Those reads give the text's own
// bytes where it has any, and others elsewhere.
struct Block {
  static constexpr u32 most_bytes = 4 * kib;
  static constexpr u32 lead = 8;
  static constexpr u32 step = 64;

  const u8* bytes;
  u32 start;  // in the text
  u32 size;

  u32 steps() const { return (size + step - 1) / step; }

  // Calls try_at(position) for each set bit; `passed` has a word for each step. That gives false if the bytes within
  // `lead` of the position rule out anything new, and then the rest of a run of padding is not tried.
  template <class TryAt>
  void for_each_passed(const u64* passed, const TryAt& try_at) const {
    std::optional<std::pair<u64, u64>> barren;
    for (u32 i = 0; i < steps(); ++i) {
      u64 bits = passed[i];
      if (size - i * step < step) bits &= (u64{1} << size % step) - 1;
      for (; bits != 0; bits &= bits - 1) {
        const u32 position = i * step + lowest_bit(bits);
        const std::pair around{load_aligned(bytes + position - lead), load_aligned(bytes + position)};
        if (around != barren && !try_at(position)) barren = around;
      }
    }
  }
};

// Up to eight bytes of a literal around the place at which it is filed. They turn away nearly all strays.
class Probe {
 public:
  Probe(Image image, const FiledLiteral& literal, u32 offset)
      : literal_{&literal}, id_{literal.id}, offset_{static_cast<u16>(offset)} {
    const Bytes bytes = image[literal.bytes];
    const u32 from = lesser(offset, greater(bytes.size(), 8U) - 8);
    back_ = static_cast<u8>(offset - from);
    for (u32 shift = 0; const u8 byte : bytes.slice(from, 8)) {
      const u64 compared = literal.nocase && is_lower(to_lower(byte)) ? 0xdf : 0xff;
      mask_ |= compared << shift;
      value_ |= (byte & compared) << shift;
      shift += 8;
    }
  }

  // Whether more of the text had to be compared.
  bool try_at(const Search& search, const Block& block, u32 position) const {
    if ((load_aligned(block.bytes + position - back_) & mask_) != value_ || search.found.has(id_)) return false;
    search.confirm(*literal_, i64{block.start} + position - offset_);
    return true;
  }

 private:
  u64 value_ = 0;
  u64 mask_ = 0;
  const FiledLiteral* literal_;
  u32 id_;
  u16 offset_;
  u8 back_ = 0;
};

// Items filed under small numbers.
template <class T>
class Buckets {
 public:
  Buckets() = default;
  Buckets(u32 count, const std::vector<std::pair<u32, T>>& filed) : starts_(count + 2) {
    for (const auto& entry : filed) ++starts_[entry.first + 2];
    for (u32 i = 2; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    if (!filed.empty()) items_.assign(filed.size(), filed[0].second);
    for (const auto& [bucket, item] : filed) items_[starts_[bucket + 1]++] = item;
  }

  Span<const T> operator[](u32 bucket) const {
    return {items_.data() + starts_[bucket], starts_[bucket + 1] - starts_[bucket]};
  }

 private:
  std::vector<u32> starts_;
  std::vector<T> items_;
};

using Literals = std::vector<const FiledLiteral*>;

}  // namespace baleen::simd
