#pragma once

#include "exec/workspace.hpp"
#include "modules/detect/parse_stages.hpp"
#include "proto/dialogue/expectation.hpp"

namespace baleen {

// The part of a lane that cuts flows into units. Its two calls follow the contract of a ModuleLane.
class ParsingLane {
 public:
  static constexpr u64 bytes_per_flow = sizeof(AppIdentity) + sizeof(StreamProgress);
  static constexpr u32 most_expected = 4096;

  ParsingLane(Backend backend, u32 flow_capacity);

  Units parse(Workspace& work, FlowBatch flows, const WalkSettings& settings);
  void commit(Workspace& work, FlowBatch flows);

  // Of the last slice, in the workspace.
  Span<const ParsedFlow> parsed() const { return parsed_; }

 private:
  struct Room;

  static void walk_flows(Workspace& work, const FlowParsing& parsing, const Room& room);
  Span<const HandedFlow> parse_expected(Workspace& work, const FlowParsing& parsing, const Room& room);
  void learn(Workspace& work, const FlowParsing& parsing, Span<const Expectation> announced);

  Buffer<AppIdentity> identities_;
  Buffer<StreamProgress> progress_;
  Span<ParsedFlow> parsed_;

  // The few announced connections are sorted on the host. One from a slice that then failed does no harm, since it
  // counts only for later packets, and is announced again.
  std::vector<Expectation> expected_;
  Buffer<Expectation> placed_;
  bool placed_is_stale_ = false;
  u32 given_up_ = 0;
  bool has_counted_given_up_ = false;  // in the last slice, whose counts stand only if it commits
  u64 clock_ = 0;                      // the moment that the last slice had reached
  WalkSettings settings_;
};

}  // namespace baleen
