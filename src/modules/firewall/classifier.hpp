#pragma once

#include <cstring>

#include "decode/packet.hpp"
#include "modules/firewall/action.hpp"

// Finds the first rule that matches, in a decision tree for each version of IP.
//
// A node picks a child by a few bits of one field. Rules that would be copied into many children go to the node's
// `rest` instead, which is searched too. That keeps the tree small, and since every node knows its earliest rule, a
// match spares the search all that could only give a later one. Ranges that nest, so that no bits part them, are halved
// by a bound on a field: the one child has the rules that need the bound met, and the rest has the others.
namespace baleen::firewall {

constexpr u32 no_rule = max_u32;
constexpr u32 no_icmp_type = max_u32;

// The fields that a node can cut, none wider than 32 bits. An address is four of them, and IPv4 uses the first.
namespace field {
constexpr u32 source = 0;
constexpr u32 destination = 4;
constexpr u32 source_port = 8;
constexpr u32 destination_port = 9;  // or ICMP type
constexpr u32 protocol = 10;
constexpr u32 count = 11;
}  // namespace field

// What the fields of the ports hold.
enum class Numbers : u8 { none, ports, icmp_type };

enum class NodeKind : u8 { leaf, bits, at_least, at_most };

struct Node {
  u32 earliest_rule = no_rule;
  u32 items = 0;  // where its children lie, or a leaf's entries
  u32 size = 0;   // how many, which of children is a power of two; or the bound
  u8 field = 0;
  u8 shift = 0;
  NodeKind kind = NodeKind::leaf;
  bool has_rest = false;  // which follows the children
};

// One combination of the items of a rule's lists, in one 32-byte sector of a GPU's cache.
struct Entry {
  u32 rule;
  u32 lists;   // where the ListSizes lie of what the entry only approximates; 0 if it is exact
  u32 source;  // the first 32 bits
  u32 destination;
  u16 source_ports[2];  // the lowest and the highest
  u16 destination_ports[2];
  u8 protocols[2];
  u8 source_host_bits;
  u8 destination_host_bits;
  Numbers needs;
  u8 unused[3];
};

// The lists follow in this order, each sorted and apart. One that is empty needs no test.
struct ListSizes {
  u32 sources;  // of AddressRange
  u32 destinations;
  u32 source_ports;  // of words, with the lowest value in the low half and the highest in the high
  u32 destination_ports;
  u32 protocols;
  u32 unused;
};

struct AddressRange {
  Address first;
  Address last;
};

template <class T>
constexpr u32 words_in = sizeof(T) / 8;

// Where the parts of an image lie, in words.
namespace layout {
constexpr u32 ipv4_root = 0;
constexpr u32 ipv6_root = 2;
constexpr u32 default_action = 4;
constexpr u32 actions = 5;  // a byte for each rule
}  // namespace layout

constexpr u32 deepest_tree = 24;  // a node's rest is as deep as the node

class ClassifierView {
 public:
  ClassifierView() = default;
  BALEEN_HD explicit ClassifierView(Span<const u64> image) : image_{image} {}

  BALEEN_HD Action default_action() const { return static_cast<Action>(image_[layout::default_action]); }

  // For no_rule, the default.
  BALEEN_HD Action action(u32 rule) const {
    if (rule == no_rule) return default_action();
    return static_cast<Action>(image_[layout::actions + rule / 8] >> rule % 8 * 8 & 0xff);
  }

  // A packet without ports or without an ICMP type, such as a fragment, matches no rule that names any.
  BALEEN_HD u32 first_match(const Endpoints& ends, u32 icmp_type = no_icmp_type) const {
    return first_match(ends, icmp_type, [] {});
  }

  // Calls on_read() for each node, entry and item of a list that it reads.
  template <class OnRead>
  BALEEN_HD u32 first_match(const Endpoints& ends, u32 icmp_type, const OnRead& on_read) const {
    if (ends.ip_version == 0) return no_rule;
    const Key key = key_of(ends, icmp_type);
    u32 best = no_rule;
    u32 waiting[deepest_tree];
    u32 waiting_count = 0;
    // Ends because the image is a tree, so that no node comes twice.
    for (u32 at = ends.ip_version == 4 ? layout::ipv4_root : layout::ipv6_root;;) {
      const Node node = read<Node>(at, on_read);
      const u32 value = key.value(node.field);
      if (node.earliest_rule < best && node.kind == NodeKind::bits) {
        if (node.has_rest) waiting[waiting_count++] = node.items + node.size * words_in<Node>;
        at = node.items + (value >> node.shift & (node.size - 1)) * words_in<Node>;
        continue;
      }
      if (node.earliest_rule < best && node.kind != NodeKind::leaf) {
        waiting[waiting_count++] = node.items + words_in<Node>;
        at = node.items;
        if (node.kind == NodeKind::at_least ? value < node.size : value > node.size) at = waiting[--waiting_count];
        continue;
      }
      if (node.earliest_rule < best) best = search_leaf(node, key, best, on_read);
      if (waiting_count == 0) return best;
      at = waiting[--waiting_count];
    }
  }

 private:
  struct Key {
    Address source;  // IPv4 in the highest bits
    Address destination;
    u16 source_port;
    u16 destination_port;
    u8 protocol;
    Numbers numbers;

    // An array would be shorter, but a GPU cannot index its registers.
    BALEEN_HD u32 value(u32 index) const {
      if (index == field::protocol) return protocol;
      if (index >= field::source_port) return index == field::source_port ? source_port : destination_port;
      const u64 high = index < field::destination ? source.high : destination.high;
      const u64 low = index < field::destination ? source.low : destination.low;
      return static_cast<u32>((index % 4 < 2 ? high : low) >> (index % 2 == 0 ? 32 : 0));
    }
  };

  BALEEN_HD static Key key_of(const Endpoints& ends, u32 icmp_type) {
    Key key{ends.source, ends.destination, ends.source_port, ends.destination_port, ends.protocol, Numbers::none};
    if (ends.ip_version == 4) {
      key.source = {ends.source.low << 32, 0};
      key.destination = {ends.destination.low << 32, 0};
    }
    if (ends.has_ports) {
      key.numbers = Numbers::ports;
    } else if (icmp_type != no_icmp_type) {
      key.numbers = Numbers::icmp_type;
      key.destination_port = static_cast<u16>(icmp_type);
    }
    return key;
  }

  template <class T, class OnRead>
  BALEEN_HD T read(u32 at, const OnRead& on_read) const {
    on_read();
    u64 words[words_in<T>];
    for (u32 i = 0; i < words_in<T>; ++i) words[i] = image_[at + i];
    T item;
    std::memcpy(static_cast<void*>(&item), words, sizeof item);
    return item;
  }

  BALEEN_HD static bool covers(const Entry& entry, const Key& key) {
    return u64{entry.source ^ key.value(field::source)} >> entry.source_host_bits == 0 &&
           u64{entry.destination ^ key.value(field::destination)} >> entry.destination_host_bits == 0 &&
           entry.source_ports[0] <= key.source_port && key.source_port <= entry.source_ports[1] &&
           entry.destination_ports[0] <= key.destination_port && key.destination_port <= entry.destination_ports[1] &&
           entry.protocols[0] <= key.protocol && key.protocol <= entry.protocols[1] &&
           (entry.needs == Numbers::none || entry.needs == key.numbers);
  }

  template <class OnRead>
  BALEEN_HD u32 search_leaf(const Node& leaf, const Key& key, u32 best, const OnRead& on_read) const {
    for (u32 i = 0; i < leaf.size; ++i) {
      const auto entry = read<Entry>(leaf.items + i * words_in<Entry>, on_read);
      if (entry.rule >= best) break;
      if (covers(entry, key) && (entry.lists == 0 || is_in_lists(entry.lists, key, on_read))) return entry.rule;
    }
    return best;
  }

  template <class OnRead>
  BALEEN_HD bool is_in_lists(u32 at, const Key& key, const OnRead& on_read) const {
    const auto sizes = read<ListSizes>(at, on_read);
    at += words_in<ListSizes>;
    const auto has_address = [&](u32 size, Address address) {
      const u32 list = at;
      at += size * words_in<AddressRange>;
      return is_in_list(size, [&](u32 i) {
        const auto range = read<AddressRange>(list + i * words_in<AddressRange>, on_read);
        return address < range.first ? -1 : range.last < address ? 1 : 0;
      });
    };
    const auto has_number = [&](u32 size, u32 number) {
      const u32 list = at;
      at += size;
      return is_in_list(size, [&](u32 i) {
        const auto range = read<u64>(list + i, on_read);
        return number < static_cast<u32>(range) ? -1 : range >> 32 < number ? 1 : 0;
      });
    };
    return has_address(sizes.sources, key.source) && has_address(sizes.destinations, key.destination) &&
           has_number(sizes.source_ports, key.source_port) &&
           has_number(sizes.destination_ports, key.destination_port) && has_number(sizes.protocols, key.protocol);
  }

  // side_of(i) is negative if the value lies before range i, and positive if after it.
  template <class SideOf>
  BALEEN_HD static bool is_in_list(u32 size, const SideOf& side_of) {
    for (u32 low = 0, high = size; low < high;) {
      const u32 middle = low + (high - low) / 2;
      const int side = side_of(middle);
      if (side == 0) return true;
      if (side < 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return size == 0;
  }

  Span<const u64> image_;
};
static_assert(std::is_trivially_copyable_v<ClassifierView> && sizeof(Node) == 16 && sizeof(Entry) == 32);

}  // namespace baleen::firewall
