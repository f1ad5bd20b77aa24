#pragma once

#include "modules/chain/chain_lane.hpp"
#include "support/harness.hpp"

namespace baleen::test {

struct ChainTrial {
  std::string layout;
  chain::ModuleOptions options;
  std::string rules;  // for detect
  Scheduling scheduling = Scheduling::automatic;
  std::optional<u32> least_frames_beside;
};

struct ChainOutcome {
  Traffic leaving;
  std::vector<u64> dumped;
  std::string events;  // as JSON
  std::string closing_text;
  std::map<std::string, u64> counts;  // the modules'
  Inspection detected;

  std::vector<std::string> frames() const;
  // The `note` of each event, after its packet's number, as in "3:tcp end:closed".
  std::string notes() const;
};

// The built-in modules need not be among the kinds.
ChainOutcome run_chain(const ChainTrial& trial, const Traffic& traffic, Options options,
                       std::vector<chain::ModuleKind> kinds);

std::vector<std::string> frames_of(const Traffic& traffic);

}  // namespace baleen::test
