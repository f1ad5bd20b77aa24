#pragma once

#include <array>

#include "exec/workspace.hpp"
#include "modules/chain/passage.hpp"
#include "modules/chain/scheduling.hpp"

namespace baleen::chain {

// The frames for each choice of module at the seat's position. The mode is `bins` or `sort`.
std::vector<Span<const u64>> group_frames(Workspace& work, Scheduling mode, Seat seat, Span<const Passage> frames);
// All flows, since the packets of one may take different choices.
Span<const u64> group_flows(Workspace& work, Scheduling mode, const RoutedFlows& routed, Span<const Passage> passages);

// Gives one position's mode for each slice. In `automatic`, each of three modes gets a timed trial now and then, and
// the quickest gets the slices between.
class ModeChooser {
 public:
  explicit ModeChooser(Scheduling wanted) : wanted_{wanted} {}

  // A small slice says little of what grouping gains.
  bool is_trial(u32 items) const {
    return wanted_ == Scheduling::automatic && items >= least_items && slices_ < trials;
  }
  Scheduling mode(u32 items) const;
  // The time counts only in a trial.
  void note(u32 items, double seconds);

 private:
  static constexpr u32 least_items = 256;
  static constexpr std::array modes{Scheduling::off, Scheduling::bins, Scheduling::sort};
  // Two each, of which the better counts: the first slice runs cold, and any may be held up by another lane.
  static constexpr u32 trials = 2 * modes.size();
  // A slice this large says enough the first time, and is costly to lose.
  static constexpr u32 items_of_a_sure_trial = 256 * kib;
  static constexpr u32 round = 256;

  Scheduling wanted_;
  u32 slices_ = 0;
  std::array<double, modes.size()> seconds_per_item_{};
};

}  // namespace baleen::chain
