#pragma once

#include "modules/chain/chain.hpp"
#include "modules/chain/scheduling.hpp"
#include "output/chain_outputs.hpp"

namespace baleen {

// What the command line asks of a chain of modules.
struct ChainRequest {
  chain::Layout layout;
  chain::ModuleOptions options;
  ChainOutputSettings outputs;
  Scheduling scheduling = Scheduling::automatic;
  std::vector<std::string> interfaces;
  bool uses_standard_output = false;
};

}  // namespace baleen
