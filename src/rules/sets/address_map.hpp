#pragma once

#include "base/image.hpp"
#include "base/search.hpp"
#include "decode/packet.hpp"

namespace baleen {

// A small number for each address.
struct AddressMap {
  static constexpr u16 none = 0xffff;

  template <class Key>
  struct Runs {
    Ref<Key> starts;  // sorted; each begins a run of addresses with the same number
    Ref<u16> values;

    BALEEN_HD u16 find(Image image, Key key) const {
      const u32 after = partition_point(image[starts], [&](Key start) { return !(key < start); });
      return after == 0 ? u16{none} : image[values][after - 1];
    }
  };

  Runs<u32> ipv4;
  Runs<Address> ipv6;

  BALEEN_HD BALEEN_OUTLINE u16 find(Image image, u8 ip_version, Address address) const {
    return ip_version == 4 ? ipv4.find(image, static_cast<u32>(address.low)) : ipv6.find(image, address);
  }
};

}  // namespace baleen
