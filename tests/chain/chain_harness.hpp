#pragma once

#include "chain/test_modules.hpp"
#include "engine_test.hpp"
#include "support/chain_run.hpp"

namespace baleen::test {

// It knows the built-in modules and those of test_modules.hpp.
inline ChainOutcome run_chain(const ChainTrial& trial, const Traffic& traffic, const Options& options) {
  using chain::kind_of;
  return run_chain(
      trial, traffic, options,
      {kind_of<FrameProbe>(), kind_of<FlowProbe>(), kind_of<Settler>(), kind_of<Puppet>(), kind_of<Relay>()});
}

}  // namespace baleen::test
