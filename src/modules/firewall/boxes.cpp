#include "modules/firewall/boxes.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

namespace baleen::firewall {
namespace {

struct WideRange {
  Wide low;
  Wide high;
};

// A rule's lists in the order of ListSizes, each sorted, apart and not empty, unless the rule is for the other version.
constexpr u32 list_count = 5;
constexpr u32 address_lists = 2;
using Lists = std::array<std::vector<WideRange>, list_count>;
constexpr u32 field_of_list[list_count] = {field::source, field::destination, field::source_port,
                                           field::destination_port, field::protocol};

// Ranges that only touch stay apart, so that prefixes remain prefixes.
void merge_overlaps(std::vector<WideRange>& ranges) {
  std::ranges::sort(ranges, {}, &WideRange::low);
  size_t size = 0;
  for (const WideRange range : ranges) {
    if (size > 0 && range.low <= ranges[size - 1].high) {
      ranges[size - 1].high = greater(ranges[size - 1].high, range.high);
    } else {
      ranges[size++] = range;
    }
  }
  ranges.resize(size);
}

// Whether the rule can match this version of IP.
bool fill_lists(const Rule& rule, u8 ip_version, Lists& lists) {
  if (rule.ip_version != 0 && rule.ip_version != ip_version) return false;
  const auto fill_addresses = [&](std::vector<WideRange>& list, const std::vector<Prefix>& prefixes) {
    list.assign(prefixes.empty() ? 1 : 0, {0, ~Wide{0}});
    for (const Prefix& prefix : prefixes) {
      if (prefix.ip_version == ip_version) list.push_back({prefix.first, prefix.last()});
    }
  };
  const auto fill_numbers = [](std::vector<WideRange>& list, const std::vector<NumberRange>& ranges, u16 highest) {
    list.assign(ranges.empty() ? 1 : 0, {0, highest});
    for (const NumberRange range : ranges) list.push_back({range.low, range.high});
  };
  fill_addresses(lists[0], rule.sources);
  fill_addresses(lists[1], rule.destinations);
  if (lists[0].empty() || lists[1].empty()) return false;
  fill_numbers(lists[2], rule.source_ports, 0xffff);
  fill_numbers(lists[3], rule.icmp_types.empty() ? rule.destination_ports : rule.icmp_types, 0xffff);
  fill_numbers(lists[4], rule.protocols, 0xff);
  for (auto& list : lists) merge_overlaps(list);
  return true;
}

// Into how many parts each list is taken: its items, or 1. The longest of addresses, or else of ports, is always taken
// apart, or nothing might tell the rule from others. More are as long as that gives at most `share` boxes.
using Parts = std::array<size_t, list_count>;
Parts parts_within(const Parts& sizes, size_t share) {
  u32 longest = sizes[0] > sizes[1] ? 0 : 1;
  if (sizes[longest] == 1) longest = sizes[2] > sizes[3] ? 2 : 3;
  Parts parts{};
  parts[longest] = sizes[longest];
  share /= parts[longest];
  for (const u32 list : {1, 0, 3, 2, 4}) {
    if (list == longest) continue;
    parts[list] = sizes[list] <= share ? sizes[list] : 1;
    share /= parts[list];
  }
  return parts;
}

Parts sizes_of(const Lists& lists) {
  Parts sizes{};
  std::ranges::transform(lists, sizes.begin(), [](const auto& list) { return list.size(); });
  return sizes;
}

size_t combinations(const Parts& parts) { return parts[0] * parts[1] * parts[2] * parts[3] * parts[4]; }

// The largest share for each rule with which all stay within `most_boxes`.
size_t share_of_boxes(const std::vector<Rule>& rules, u8 ip_version, size_t most_boxes) {
  std::vector<Parts> sizes;
  Lists lists;
  for (const Rule& rule : rules) {
    if (fill_lists(rule, ip_version, lists)) sizes.push_back(sizes_of(lists));
  }
  for (size_t share = 1024; share > 1; share = share * 3 / 4) {
    size_t total = 0;
    for (const Parts& of_rule : sizes) total += combinations(parts_within(of_rule, share));
    if (total <= most_boxes) return share;
  }
  return 1;
}

// Gives what Entry::lists holds.
u32 write_lists(const Lists& lists, const Parts& parts, ImageWords& image) {
  const auto is_past_32_bits = [](WideRange range) { return range.high - range.low < ~Wide{0} >> 32; };
  std::array<u32, list_count> sizes{};
  for (u32 i = 0; i < list_count; ++i) {
    if (parts[i] < lists[i].size() || (i < address_lists && std::ranges::any_of(lists[i], is_past_32_bits)))
      sizes[i] = static_cast<u32>(lists[i].size());
  }
  if (sizes == decltype(sizes){}) return 0;

  const auto address = [](Wide value) { return Address{static_cast<u64>(value >> 64), static_cast<u64>(value)}; };
  const u32 at = image.append(ListSizes{sizes[0], sizes[1], sizes[2], sizes[3], sizes[4], 0});
  for (u32 i = 0; i < list_count; ++i) {
    for (const WideRange range : span_of(lists[i]).first(sizes[i])) {
      if (i < address_lists) {
        image.append(AddressRange{address(range.low), address(range.high)});
      } else {
        image.append(static_cast<u64>(range.low | range.high << 32));
      }
    }
  }
  return at;
}

// An address range is widened to a prefix, since only that is a range in each of its four fields.
void set_extents(Box& box, u32 list, WideRange range) {
  Extent* extents = &box.extents[field_of_list[list]];
  if (list >= address_lists) {
    *extents = {static_cast<u32>(range.low), static_cast<u32>(range.high)};
    return;
  }
  Wide host_bits = range.low ^ range.high;
  for (u32 shift = 1; shift < 128; shift *= 2) host_bits |= host_bits >> shift;
  for (u32 i = 0; i < 4; ++i) {
    extents[i] = {static_cast<u32>((range.low & ~host_bits) >> (96 - 32 * i)),
                  static_cast<u32>((range.low | host_bits) >> (96 - 32 * i))};
  }
}

Numbers numbers_needed(const Rule& rule) {
  if (!rule.icmp_types.empty()) return Numbers::icmp_type;
  return rule.source_ports.empty() && rule.destination_ports.empty() ? Numbers::none : Numbers::ports;
}

}  // namespace

Entry Box::entry() const {
  const auto host_bits = [&](u32 index) {
    return static_cast<u8>(std::popcount(extents[index].low ^ extents[index].high));
  };
  const Extent from = extents[field::source_port];
  const Extent to = extents[field::destination_port];
  const Extent protocols = extents[field::protocol];
  return {rule,
          lists,
          extents[field::source].low,
          extents[field::destination].low,
          {static_cast<u16>(from.low), static_cast<u16>(from.high)},
          {static_cast<u16>(to.low), static_cast<u16>(to.high)},
          {static_cast<u8>(protocols.low), static_cast<u8>(protocols.high)},
          host_bits(field::source),
          host_bits(field::destination),
          needs,
          {}};
}

std::vector<Box> boxes_of(const std::vector<Rule>& rules, u8 ip_version, size_t most_boxes, ImageWords& image) {
  std::vector<Box> boxes;
  // No cut can part equal boxes, and after one that all of its rule matches, the others never decide.
  const auto hash = [&](size_t i) {
    u64 mixed = 0;
    for (const Extent extent : boxes[i].extents) mixed = hash_word(mixed, u64{extent.high} << 32 | extent.low);
    return mixed;
  };
  const auto equal = [&](size_t a, size_t b) {
    return boxes[a].extents == boxes[b].extents && boxes[a].needs == boxes[b].needs;
  };
  std::unordered_set<size_t, decltype(hash), decltype(equal)> decided{rules.size(), hash, equal};

  const size_t share = share_of_boxes(rules, ip_version, most_boxes);
  Lists lists;
  for (u32 index = 0; index < rules.size(); ++index) {
    if (!fill_lists(rules[index], ip_version, lists)) continue;
    const Parts parts = parts_within(sizes_of(lists), share);
    Box box{{}, index, write_lists(lists, parts, image), numbers_needed(rules[index])};
    for (size_t combination = 0; combination < combinations(parts); ++combination) {
      size_t digits = combination;
      for (u32 i = 0; i < list_count; digits /= parts[i++])
        set_extents(box, i,
                    parts[i] == 1 ? WideRange{lists[i][0].low, lists[i].back().high} : lists[i][digits % parts[i]]);
      boxes.push_back(box);
      const size_t last = boxes.size() - 1;
      if (parts == sizes_of(lists) ? !decided.insert(last).second : decided.contains(last)) boxes.pop_back();
    }
  }
  return boxes;
}

}  // namespace baleen::firewall
