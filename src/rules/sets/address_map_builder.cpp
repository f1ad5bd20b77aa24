#include "rules/sets/address_map_builder.hpp"

#include <algorithm>

namespace baleen {

void AddressMapBuilder::add(bool is_ipv6, Value address, u32 host_bits, u16 number) {
  const Value hosts = host_bits == 0 ? 0 : ~Value{0} >> (128 - host_bits);
  families_[is_ipv6 ? 1 : 0].push_back({address & ~hosts, address | hosts, number});
}

template <class Key, class Convert>
AddressMap::Runs<Key> AddressMapBuilder::write_runs(std::vector<Network>& networks, Value highest,
                                                    const Convert& convert, ImageBuilder& image) {
  std::ranges::stable_sort(networks, [](const Network& a, const Network& b) {
    return a.first != b.first ? a.first < b.first : a.last > b.last;
  });
  std::vector<Key> starts;
  std::vector<u16> numbers;
  const auto begin_run = [&](Value start, u16 number) {
    if (!starts.empty() && starts.back() == convert(start)) {
      starts.pop_back();
      numbers.pop_back();
    }
    if (!numbers.empty() && numbers.back() == number) return;
    starts.push_back(convert(start));
    numbers.push_back(number);
  };
  std::vector<Network> open;  // each lies within the one before
  const auto close_before = [&](Value address) {
    while (!open.empty() && open.back().last < address) {
      const Value next = open.back().last + 1;
      open.pop_back();
      begin_run(next, open.empty() ? AddressMap::none : open.back().number);
    }
  };
  for (const Network& network : networks) {
    close_before(network.first);
    open.push_back(network);
    begin_run(network.first, network.number);
  }
  close_before(highest);
  return {image.add(starts), image.add(numbers)};
}

AddressMap AddressMapBuilder::write(ImageBuilder& image) && {
  const auto narrow = [](Value value) { return static_cast<u32>(value); };
  const auto halve = [](Value value) { return Address{static_cast<u64>(value >> 64), static_cast<u64>(value)}; };
  return {write_runs<u32>(families_[0], max_u32, narrow, image),
          write_runs<Address>(families_[1], ~Value{0}, halve, image)};
}

}  // namespace baleen
