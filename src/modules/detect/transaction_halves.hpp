#pragma once

#include "base/types.hpp"

namespace baleen {

// Which of a flow's latest transactions each half of one transactional rule has matched.
struct TransactionHalves {
  static constexpr u32 remembered = 32;

  u32 newest = 0;
  u32 matched[2] = {};  // for the request and the response: bit i stands for the transaction i before the newest

  // True if this match is the one that completes the rule.
  BALEEN_HD bool add(u32 transaction, bool to_server) {
    if (transaction > newest) {
      for (u32& bits : matched) bits = transaction - newest < remembered ? bits << (transaction - newest) : 0;
      newest = transaction;
    }
    if (newest - transaction >= remembered) return false;
    const u32 bit = 1U << (newest - transaction);
    const bool was_complete = (matched[0] & matched[1] & bit) != 0;
    matched[to_server ? 0 : 1] |= bit;
    return !was_complete && (matched[0] & matched[1] & bit) != 0;
  }
};

}  // namespace baleen
