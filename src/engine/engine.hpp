#pragma once

#include <deque>

#include "engine/front.hpp"
#include "engine/lane.hpp"
#include "engine/live/live_front.hpp"

namespace baleen {

struct RunResult {
  Counts counts;
  Load load;
  StageTimes times;       // when profiling; summed over the threads that run side by side
  u64 first_time_us = 0;  // of the packets
  u64 last_time_us = 0;
  bool gave_up_checksums = false;  // since too many were bad
  bool had_finer_stamps = false;   // than microseconds
  u64 stored_bytes = 0;            // of the files, as far as they have been read
  u32 captures_done = 0;           // as in InputNews, and so 0 unless the last batch ended a capture
  std::vector<std::string> cut_captures;
  std::vector<std::string> faults;  // each says why a capture was not read to its end
};

// Runs modules over captures that form one timeline, or over live links. All memory is set aside when it is made.
class Engine {
 public:
  Engine(const EngineSettings& settings, const Plan& plan, std::vector<Module*> modules);

  // Called after each batch, with all that has been counted so far.
  using Observer = std::function<void(const RunResult& so_far, bool was_revised)>;

  // The modules report on the calling thread. The plan says which of the two it is for. They throw Error.
  RunResult run(const CaptureList& captures, const Observer& observer = {}, CaptureTimeline* timeline = nullptr);
  // Until the intake is stopped.
  RunResult run(Intake& intake, const Observer& observer);

 private:
  using Job = std::pair<u32, std::function<void()>>;  // with its seat

  void take_seat(u32 seat) const { select_card(plan_.backend, plan_.cards[seat]); }
  RunResult run(std::vector<Job> jobs, Handover& handover, const Observer& observer,
                const std::function<void()>& abort);
  void report(Handover& handover, RunResult& run, const Observer& observer);

  EngineSettings settings_;
  Plan plan_;
  std::vector<Module*> modules_;
  std::deque<PieceLoader> loaders_;  // one for each seat
  std::deque<Front> fronts_;
  std::deque<LiveFront> live_fronts_;
  std::deque<Lane> lanes_;
  CaptureTimeline* timeline_ = nullptr;
};

}  // namespace baleen
