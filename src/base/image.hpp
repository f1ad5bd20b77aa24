#pragma once

#include <cstring>
#include <vector>

#include "base/error.hpp"
#include "base/span.hpp"

// An image is one immutable block of bytes linked by offsets, so that a single copy takes it to a device.
namespace baleen {

template <class T>
struct Ref {
  u32 offset = 0;
  u32 count = 0;

  BALEEN_HD bool empty() const { return count == 0; }
};

struct Image {
  const u8* base = nullptr;

  template <class T>
  BALEEN_HD Span<const T> operator[](Ref<T> ref) const {
    return {reinterpret_cast<const T*>(base + ref.offset), ref.count};
  }
};

class ImageBuilder {
 public:
  template <class T>
  Ref<T> add(Span<const T> items) {
    static_assert(std::is_trivially_copyable_v<T>);
    const size_t offset = round_up(bytes_.size(), alignof(T));
    const size_t size = sizeof(T) * items.size();
    if (offset + size > max_u32) throw Error("the compiled rules exceed 4 GiB");
    bytes_.resize(offset + size);
    if (size > 0) std::memcpy(bytes_.data() + offset, items.data(), size);
    return {static_cast<u32>(offset), items.size()};
  }
  template <class T>
  Ref<T> add(const std::vector<T>& items) {
    return add(span_of(items));
  }

  // Valid until the next add.
  Image image() const { return {bytes_.data()}; }
  std::vector<u8> finish() && { return std::move(bytes_); }

 private:
  std::vector<u8> bytes_;
};

}  // namespace baleen
