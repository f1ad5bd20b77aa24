#pragma once

#include <array>

#include "modules/firewall/image_words.hpp"
#include "modules/firewall/policy.hpp"

namespace baleen::firewall {

struct Extent {
  u32 low;
  u32 high;

  auto operator<=>(const Extent&) const = default;
};

// A part of a rule that is one range in each field.
struct Box {
  std::array<Extent, field::count> extents;
  u32 rule;
  u32 lists;  // as in Entry
  Numbers needs;

  Entry entry() const;
};

// The boxes of one version of IP, in the order of their rules. A rule gives one for each combination of the items of
// its lists, as far as `most_boxes` allows, but at least those of one list. Any other list is written to the image, and
// the boxes span all of it.
std::vector<Box> boxes_of(const std::vector<Rule>& rules, u8 ip_version, size_t most_boxes, ImageWords& image);

}  // namespace baleen::firewall
