#include "modules/firewall/cuts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace baleen::firewall {
namespace {

constexpr size_t sample_size = 512;

// Searching a subtree costs far less than its number of boxes, since it is cut in its turn.
double search_cost(double boxes) { return std::sqrt(boxes); }

}  // namespace

std::optional<Bound> choose_bound(const std::vector<Box>& boxes, const std::vector<u32>& members) {
  std::optional<Bound> best;
  double widest_spread = 0;
  std::vector<u32> edges(members.size());  // a higher one asks more of a value
  for (u32 index = 0; index < field::count; ++index) {
    for (const NodeKind kind : {NodeKind::at_least, NodeKind::at_most}) {
      const u32 flip = kind == NodeKind::at_least ? 0 : max_u32;
      std::ranges::transform(members, edges.begin(), [&](u32 member) {
        const Extent extent = boxes[member].extents[index];
        return flip == 0 ? extent.low : ~extent.high;
      });
      const auto middle = edges.begin() + std::ssize(edges) / 2;
      std::ranges::nth_element(edges, middle);
      const auto [lowest, highest] = std::ranges::minmax(edges);
      if (lowest == highest) continue;
      const u32 edge = greater(*middle, lowest + 1);
      const size_t needing = std::ranges::count_if(edges, [&](u32 other) { return other >= edge; });
      const double spread = std::ldexp(highest - lowest, index < field::source_port ? -16 : 0);
      if (spread > widest_spread && lesser(needing, edges.size() - needing) > edges.size() / 16) {
        best = {index, kind, edge ^ flip};
        widest_spread = spread;
      }
    }
  }
  return best;
}

CutChooser::Load CutChooser::load_of(const Cut& cut, size_t member_count) {
  u32 placed = 0;
  u32 left = 0;
  u32 pairs = 0;
  for (const Extent extent : extents_) {
    const u32 copies = cut.copies(extent);
    placed += copies;
    left += copies == 0 ? 1 : 0;
    for (u32 copy = 0; copy < copies; ++copy) pairs += tally_[cut.child(extent, copy)]++;
  }
  for (const Extent extent : extents_) {
    for (u32 copy = cut.copies(extent); copy > 0; --copy) tally_[cut.child(extent, copy - 1)] = 0;
  }
  const double scale = static_cast<double>(member_count) / static_cast<double>(extents_.size());
  return {placed == 0 ? 0 : 1 + 2 * scale * pairs / placed, scale * left};
}

std::optional<Cut> CutChooser::choose(const std::vector<Box>& boxes, const std::vector<u32>& members, u32 most_width,
                                      u32 most_copies) {
  // At random within each stride, since generated rules repeat in patterns.
  const size_t stride = (members.size() + sample_size - 1) / sample_size;
  sample_.clear();
  for (size_t at = 0; at + stride <= members.size(); at += stride)
    sample_.push_back(members[stride == 1 ? at : at + hash_word(members.size(), at) % stride]);

  // A cut has to spare a share of the boxes, which bounds how many rests follow one another.
  const double most_load = static_cast<double>(members.size()) * 15 / 16 - 1;
  std::optional<Cut> best;
  double least_cost = HUGE_VAL;
  for (u32 index = 0; index < field::count; ++index) {
    extents_.clear();
    u32 varying = 0;
    for (const u32 member : sample_) {
      extents_.push_back(boxes[member].extents[index]);
      varying |= (extents_.back().low ^ extents_[0].low) | (extents_.back().high ^ extents_[0].high);
    }
    const u32 top = std::bit_width(varying);
    for (u32 shift = top; shift > 0;) {
      shift -= lesser(shift, 2U);
      const Cut cut{index, shift, lesser(most_width, top - shift), most_copies};
      const Load load = load_of(cut, members.size());
      const double cost = search_cost(load.child) + search_cost(load.rest);
      if (cost < least_cost && load.child + load.rest <= most_load) {
        best = cut;
        least_cost = cost;
      }
      // Lower bits only send more to the rest.
      if (load.rest > most_load || 1 + search_cost(load.rest) >= least_cost) break;
    }
  }
  return best;
}

}  // namespace baleen::firewall
