#include "modules/firewall/compiler.hpp"

#include <bit>
#include <numeric>

#include "modules/firewall/cuts.hpp"

namespace baleen::firewall {
namespace {

constexpr size_t most_boxes_of_version = 384 * kib;
constexpr size_t small_leaf = 3;
constexpr size_t large_leaf = 16;

// A tree needs an entry for each box. What it takes beyond that, for nodes and copies, is its spare, in bytes.
constexpr size_t most_spare = 48 * mib;
constexpr size_t spare_per_box = 512;
constexpr size_t alignment_loss = sizeof(Entry) - sizeof(Node);

class TreeWriter {
 public:
  TreeWriter(const std::vector<Box>& boxes, ImageWords& image) : boxes_{boxes}, image_{image} {}

  void write_root(u32 at, size_t spare) {
    Members all(boxes_.size());
    std::iota(all.begin(), all.end(), 0);
    write(at, all, 0, spare);
  }

 private:
  using Members = std::vector<u32>;  // places in boxes_, in order

  // Gives how much of the spare it has spent.
  size_t write(u32 at, const Members& members, u32 depth, size_t spare) {
    if (members.size() > small_leaf && depth < deepest_tree && spare >= 16 * sizeof(Node)) {
      const u32 most_width =
          lesser<u32>(CutChooser::widest, std::bit_width(lesser(members.size(), spare / 8 / sizeof(Node))));
      for (const u32 most_copies : {4, 1}) {
        const std::optional<Cut> cut = chooser_.choose(boxes_, members, most_width, most_copies);
        if (!cut) break;
        // Half is kept for the levels below.
        const size_t price = price_of(*cut, members);
        if (price <= spare / 2) return price + write_cut(at, *cut, members, depth, spare - price);
      }
      constexpr size_t price = 2 * sizeof(Node) + alignment_loss;
      if (const auto bound = members.size() > large_leaf ? choose_bound(boxes_, members) : std::nullopt)
        return price + write_bound(at, *bound, members, depth, spare - price);
    }
    write_leaf(at, members);
    return 0;
  }

  size_t price_of(const Cut& cut, const Members& members) const {
    size_t price = (cut.children() + 1) * sizeof(Node) + alignment_loss;
    for (const u32 member : members)
      price += (greater(cut.copies(boxes_[member].extents[cut.field]), 1U) - 1) * sizeof(Entry);
    return price;
  }

  size_t write_cut(u32 at, const Cut& cut, const Members& members, u32 depth, size_t spare) {
    std::vector<Members> parts(cut.children() + 1);
    for (const u32 member : members) {
      const Extent extent = boxes_[member].extents[cut.field];
      const u32 copies = cut.copies(extent);
      for (u32 copy = 0; copy < copies; ++copy) parts[cut.child(extent, copy)].push_back(member);
      if (copies == 0) parts.back().push_back(member);
    }
    const Node node{boxes_[members[0]].rule, 0, cut.children(), static_cast<u8>(cut.field), static_cast<u8>(cut.shift),
                    NodeKind::bits};
    return write_branch(at, node, parts, depth, spare);
  }

  size_t write_bound(u32 at, const Bound& bound, const Members& members, u32 depth, size_t spare) {
    std::vector<Members> parts(2);
    for (const u32 member : members)
      parts[bound.is_needed_by(boxes_[member].extents[bound.field]) ? 0 : 1].push_back(member);
    const Node node{boxes_[members[0]].rule, 0, bound.value, static_cast<u8>(bound.field), 0, bound.kind};
    return write_branch(at, node, parts, depth, spare);
  }

  // The last part is the rest. What one part leaves of its share of the spare goes to those after it.
  size_t write_branch(u32 at, Node node, const std::vector<Members>& parts, u32 depth, size_t spare) {
    node.items = image_.allot<Node>(parts.size());
    node.has_rest = !parts.back().empty();
    image_.put(at, node);
    size_t unwritten = 0;
    for (const Members& part : parts) unwritten += part.size();
    size_t spent = 0;
    for (u32 i = 0; i < parts.size(); ++i) {
      const size_t share = parts[i].empty() ? 0 : (spare - spent) * parts[i].size() / unwritten;
      spent += write(node.items + i * words_in<Node>, parts[i], i + 1 < parts.size() ? depth + 1 : depth, share);
      unwritten -= parts[i].size();
    }
    return spent;
  }

  void write_leaf(u32 at, const Members& members) {
    if (members.empty()) return image_.put(at, Node{});
    const u32 items = image_.allot<Entry>(members.size());
    image_.put(at, Node{boxes_[members[0]].rule, items, static_cast<u32>(members.size())});
    for (u32 i = 0; i < members.size(); ++i) image_.put(items + i * words_in<Entry>, boxes_[members[i]].entry());
  }

  const std::vector<Box>& boxes_;
  ImageWords& image_;
  CutChooser chooser_;
};

}  // namespace

std::vector<u64> compile(const Policy& policy) {
  ImageWords image;
  image.allot<u64>(layout::actions + (policy.rules.size() + 7) / 8);
  image.words[layout::default_action] = static_cast<u64>(policy.default_action);
  for (size_t i = 0; i < policy.rules.size(); ++i)
    image.words[layout::actions + i / 8] |= static_cast<u64>(policy.rules[i].action) << i % 8 * 8;

  const std::vector<Box> ipv4 = boxes_of(policy.rules, 4, most_boxes_of_version, image);
  const std::vector<Box> ipv6 = boxes_of(policy.rules, 6, most_boxes_of_version, image);
  const size_t spare_each = lesser(spare_per_box, most_spare / (ipv4.size() + ipv6.size() + 1));
  TreeWriter{ipv4, image}.write_root(layout::ipv4_root, spare_each * ipv4.size());
  TreeWriter{ipv6, image}.write_root(layout::ipv6_root, spare_each * ipv6.size());
  return std::move(image.words);
}

}  // namespace baleen::firewall
