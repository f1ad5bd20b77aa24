#pragma once

#include <vector>

#include "capture/ports/packet_queue.hpp"

namespace baleen {

// A TCP reset or an ICMP error, in the form of the frame that it answers.
struct Refusal {
  bool goes_back;  // to that frame's source
  std::vector<u8> frame;
};

// None answers a reset, an ICMP error, a broadcast, a fragment, or a packet in a tunnel or behind more than VLAN tags.
// Only TCP has something to tell the destination.
void add_refusals(const Held& rejected, std::vector<Refusal>& refusals);

}  // namespace baleen
