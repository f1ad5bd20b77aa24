#pragma once

#include <optional>

#include "modules/firewall/boxes.hpp"

namespace baleen::firewall {

// How a node deals its boxes out: by `width` bits of a field, of which `shift` is the lowest.
struct Cut {
  u32 field;
  u32 shift;
  u32 width;
  u32 most_copies;

  u32 children() const { return 1U << width; }

  // Into how many children a box goes. With 0, it goes to the node's rest.
  u32 copies(Extent extent) const {
    const u32 others = (extent.high >> shift) - (extent.low >> shift);
    return others < lesser(most_copies, children() - 1) ? others + 1 : 0;
  }
  u32 child(Extent extent, u32 copy) const { return ((extent.low >> shift) + copy) & (children() - 1); }
};

// Parts the boxes that a value can only lie in if it is at least, or at most, `value` from the others.
struct Bound {
  u32 field;
  NodeKind kind;
  u32 value;

  bool is_needed_by(Extent extent) const {
    return kind == NodeKind::at_least ? extent.low >= value : extent.high <= value;
  }
};

// One that about half of the boxes need, on the side where they differ most. None if they are nearly all alike.
std::optional<Bound> choose_bound(const std::vector<Box>& boxes, const std::vector<u32>& members);

// Judges cuts by a sample of the boxes, so a node takes no longer than one of a few hundred.
class CutChooser {
 public:
  static constexpr u32 widest = 16;

  // The cut that leaves least to search for a packet that resembles the rules, if any is worth a node.
  std::optional<Cut> choose(const std::vector<Box>& boxes, const std::vector<u32>& members, u32 most_width,
                            u32 most_copies);

 private:
  // How many boxes such a packet meets in its child and in the rest.
  struct Load {
    double child;
    double rest;
  };

  Load load_of(const Cut& cut, size_t member_count);

  std::vector<u32> sample_;
  std::vector<Extent> extents_;                              // of the sample, in the field that is being tried
  std::vector<u16> tally_ = std::vector<u16>(1U << widest);  // by child; all 0 between calls
};

}  // namespace baleen::firewall
