#pragma once

#include "modules/detect/unit.hpp"

namespace baleen {

// One flow's places in the list of units. Nearly every step takes one, so they are reserved for all the steps left,
// which keeps the latency of an atomic out of each. All members of the team make the same calls.
class UnitPlaces {
 public:
  BALEEN_HD UnitPlaces(List<Unit> list, u32 steps, Team team) : list_{list}, steps_left_{steps}, team_{team} {}
  BALEEN_HD UnitPlaces(Span<Unit> reserved, u32 steps) : free_{reserved}, steps_left_{steps} {}

  BALEEN_HD Team team() const { return team_; }

  // Null if the list is full, and for all members but the one that is to write there.
  BALEEN_HD Unit* take() {
    if (free_.empty()) reserve(greater(steps_left_, 1U));
    if (free_.data() == nullptr) return nullptr;
    Unit* place = free_.data();
    free_ = free_.from(1);
    return team_.leads() ? place : nullptr;
  }
  BALEEN_HD void push(const Unit& unit) {
    if (Unit* place = take()) store_whole(place, unit);
  }

  // Gives places for the next steps, for another thread to fill. Null if the list is full.
  BALEEN_HD Unit* split_off(u32 steps, u32 for_each) {
    if (free_.size() < steps * for_each) {
      void_unused();
      reserve(steps_left_ * for_each);
    }
    Unit* part = free_.data();
    if (part != nullptr) free_ = free_.from(steps * for_each);
    end_steps(steps);
    return part;
  }

  BALEEN_HD void end_steps(u32 count) {
    steps_left_ -= count;
    if (steps_left_ == 0) void_unused();
  }

 private:
  BALEEN_HD void reserve(u32 count) {
    free_ = {team_.once([&] { return list_.reserve(count); }), count};
  }

  BALEEN_HD void void_unused() {
    if (free_.data() == nullptr) return;
    for (u32 i = team_.rank; i < free_.size(); i += team_.size) free_[i] = {nullptr, 0, Unit::Kind::unused};
  }

  List<Unit> list_;
  Span<Unit> free_;
  u32 steps_left_;
  Team team_;
};

}  // namespace baleen
