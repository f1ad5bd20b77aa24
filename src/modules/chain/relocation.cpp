#include "modules/chain/relocation.hpp"

#include <algorithm>
#include <cstring>

namespace baleen::chain {

void Relocation::add(const Memory& block, const Memory& copy) {
  moves_.push_back({reinterpret_cast<u64>(block.data()), block.size(), reinterpret_cast<u64>(copy.data())});
}

void Relocation::apply(Span<u8> object) const {
  for (u32 at = 0; at + sizeof(u64) <= object.size(); at += sizeof(u64)) {
    u64 word = 0;
    std::memcpy(&word, object.data() + at, sizeof word);
    const auto move = std::ranges::find_if(moves_, [&](const Move& known) { return word - known.from < known.size; });
    if (move == moves_.end()) continue;
    word += move->to - move->from;
    std::memcpy(object.data() + at, &word, sizeof word);
  }
}

}  // namespace baleen::chain
