#include "modules/chain/grouping.hpp"

#include <algorithm>
#include <bit>

#include "modules/chain/grouping_stages.hpp"

namespace baleen::chain {
namespace {

// Where the class key chooses the module, the choice says all.
GroupNumbering numbering_for(Scheduling mode, u32 choices) {
  return {choices, choices == 1 ? 32U : 1U, mode == Scheduling::bins ? 8U : 0U};
}

Span<const u64> in_groups(Workspace& work, Scheduling mode, Span<u64> labels, u32 groups) {
  if (mode == Scheduling::sort) return work.sort(labels, 32, 32 + std::bit_width(groups - 1));
  const CountBins count{labels, work.allocate_zeroed<u32>(groups), work.allocate<u32>(labels.size())};
  work.for_each(labels.size(), count);
  work.inclusive_sum(count.sizes);
  const FillBins fill{labels, count.sizes, count.ranks, work.allocate<u64>(labels.size())};
  work.for_each(labels.size(), fill);
  return fill.binned;
}

}  // namespace

std::vector<Span<const u64>> group_frames(Workspace& work, Scheduling mode, Seat seat, Span<const Passage> frames) {
  const GroupNumbering numbering = numbering_for(mode, seat.last_choice + 1);
  const LabelFrames label{numbering, seat, frames, work.allocate<u64>(frames.size())};
  work.for_each(frames.size(), label);
  const FindChoiceEnds find{in_groups(work, mode, label.labels, numbering.count()), numbering.per_choice(),
                            work.allocate<u32>(numbering.choices)};
  work.for_each(numbering.choices, find);
  std::vector<u32> ends;
  work.download(find.ends, ends);
  std::vector<Span<const u64>> by_choice;
  for (u32 start = 0; const u32 end : ends) by_choice.push_back(find.labels.first(end).from(std::exchange(start, end)));
  return by_choice;
}

Span<const u64> group_flows(Workspace& work, Scheduling mode, const RoutedFlows& routed, Span<const Passage> passages) {
  const GroupNumbering numbering = numbering_for(mode, 1);
  const LabelFlows label{numbering, routed, passages, work.allocate<u64>(routed.flows.size())};
  work.for_each(routed.flows.size(), label);
  return in_groups(work, mode, label.labels, numbering.count());
}

Scheduling ModeChooser::mode(u32 items) const {
  if (wanted_ != Scheduling::automatic) return wanted_ == Scheduling::layers ? Scheduling::sort : wanted_;
  if (items < least_items) return Scheduling::off;
  if (is_trial(items)) return modes[slices_ % modes.size()];
  return modes[std::ranges::min_element(seconds_per_item_) - seconds_per_item_.begin()];
}

void ModeChooser::note(u32 items, double seconds) {
  if (items < least_items) return;
  if (is_trial(items)) {
    double& best = seconds_per_item_[slices_ % modes.size()];
    best = slices_ < modes.size() ? seconds / items : std::min(best, seconds / items);
  }
  slices_ = (slices_ + 1) % round;
  if (slices_ == modes.size() && items >= items_of_a_sure_trial) slices_ = trials;
}

}  // namespace baleen::chain
