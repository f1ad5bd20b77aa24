#pragma once

#include <vector>

#include "exec/memory.hpp"

namespace baleen::chain {

// Leads the pointers in a copy of a module's struct from blocks on the host to a card's copies of them.
//
// A struct does not say which of its members are pointers, so every aligned word that holds an address within a block
// is taken for one. That is why the blocks themselves, which are large and hold all kinds of numbers, are not searched.
class Relocation {
 public:
  void add(const Memory& block, const Memory& copy);
  void apply(Span<u8> object) const;

 private:
  struct Move {
    u64 from = 0;
    u64 size = 0;
    u64 to = 0;
  };

  std::vector<Move> moves_;
};

}  // namespace baleen::chain
