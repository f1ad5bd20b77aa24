#pragma once

#include <deque>

#include "engine/front.hpp"
#include "engine/lane.hpp"

namespace baleen {

struct RunResult {
  Counts counts;
  StageTimes times;       // when profiling; summed over the threads that run side by side
  u64 first_time_us = 0;  // of the packets
  u64 last_time_us = 0;
  bool gave_up_checksums = false;   // since too many were bad
  std::vector<std::string> faults;  // each says why a capture was not read to its end
};

// Runs modules over captures that form one timeline. All memory is set aside when it is made.
class Engine {
 public:
  Engine(const EngineSettings& settings, const Plan& plan, std::vector<Module*> modules);

  // The modules report on the calling thread. Throws Error.
  RunResult run(const CaptureList& captures);

 private:
  void take_seat(u32 seat) const { select_card(plan_.backend, plan_.cards[seat]); }
  void report(Handover& handover, RunResult& run);

  EngineSettings settings_;
  Plan plan_;
  std::vector<Module*> modules_;
  std::deque<PieceLoader> loaders_;  // one for each seat
  std::deque<Front> fronts_;
  std::deque<Lane> lanes_;
};

}  // namespace baleen
