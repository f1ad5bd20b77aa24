#pragma once

#include <cassert>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/types.hpp"

namespace baleen {

// A view for both back ends. Its size has 32 bits because a GPU pays double for 64-bit index arithmetic.
// Builds with assertions check each index, since a sanitizer cannot see the borders inside an arena.
template <class T>
class Span {
 public:
  constexpr Span() = default;
  BALEEN_HD constexpr Span(T* data, u32 size) : data_{data}, size_{size} {}

  template <class Mutable>
    requires std::is_same_v<const Mutable, T> && (!std::is_const_v<Mutable>)
  BALEEN_HD constexpr Span(Span<Mutable> other) : data_{other.data()}, size_{other.size()} {}

  BALEEN_HD constexpr T* data() const { return data_; }
  BALEEN_HD constexpr u32 size() const { return size_; }
  BALEEN_HD constexpr bool empty() const { return size_ == 0; }
  BALEEN_HD constexpr T* begin() const { return data_; }
  BALEEN_HD constexpr T* end() const { return data_ + size_; }
  BALEEN_HD constexpr T& operator[](u32 index) const {
    assert(index < size_);
    return data_[index];
  }
  BALEEN_HD constexpr T& back() const { return (*this)[size_ - 1]; }

  // The three cuts clamp to what there is.
  BALEEN_HD constexpr Span first(u32 count) const { return {data_, lesser(count, size_)}; }
  BALEEN_HD constexpr Span from(u32 offset) const {
    const u32 start = lesser(offset, size_);
    return {data_ + start, size_ - start};
  }
  BALEEN_HD constexpr Span slice(u32 offset, u32 count) const { return from(offset).first(count); }

 private:
  T* data_ = nullptr;
  u32 size_ = 0;
  BALEEN_FILL_TO(u64);
};

using Bytes = Span<const u8>;

inline Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const u8*>(text.data()), static_cast<u32>(text.size())};
}

inline std::string_view text_of(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

template <class T>
Span<const T> span_of(const std::vector<T>& items) {
  return {items.data(), static_cast<u32>(items.size())};
}

template <class T>
Span<T> span_of(std::vector<T>& items) {
  return {items.data(), static_cast<u32>(items.size())};
}

}  // namespace baleen
