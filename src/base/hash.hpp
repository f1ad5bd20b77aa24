#pragma once

#include "base/types.hpp"

namespace baleen {

// Folds one more word into a hash. Not cryptographic: tables that strangers fill start from a random seed.
BALEEN_HD constexpr u64 hash_word(u64 hash, u64 word) {
  u64 mixed = (hash ^ word) * 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93;
  return mixed ^ mixed >> 32;
}

// For two numbers that may both be small, which one round would confuse with their exclusive or.
BALEEN_HD constexpr u64 hash_pair(u64 first, u64 second) { return hash_word(hash_word(0, first), second); }

}  // namespace baleen
