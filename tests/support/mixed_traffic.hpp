#pragma once

#include "support/traffic.hpp"

namespace baleen::test {

// Interleaved flows of every kind that the engine knows, over twenty minutes, with much going wrong on the way.
Traffic mixed_traffic(u64 seed, u32 flows);

// Rules with the sids from 1 to mixed_rule_count, each of which some of that traffic alerts on, and two silent ones.
std::string mixed_rules();
constexpr u32 mixed_rule_count = 26;

}  // namespace baleen::test
