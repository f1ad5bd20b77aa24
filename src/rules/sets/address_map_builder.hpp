#pragma once

#include <array>
#include <vector>

#include "rules/sets/address_map.hpp"

namespace baleen {

// Where networks nest the smaller decides, and of two equal ones the later.
class AddressMapBuilder {
 public:
  using Value = __uint128_t;

  void add(bool is_ipv6, Value address, u32 host_bits, u16 number);

  AddressMap write(ImageBuilder& image) &&;

 private:
  struct Network {
    Value first;
    Value last;
    u16 number;
  };

  template <class Key, class Convert>
  static AddressMap::Runs<Key> write_runs(std::vector<Network>& networks, Value highest, const Convert& convert,
                                          ImageBuilder& image);

  std::array<std::vector<Network>, 2> families_;
};

}  // namespace baleen
