#pragma once

#include <span>

#include "modules/detect/event.hpp"
#include "modules/detect/host_tables.hpp"
#include "modules/detect/tag_reach.hpp"

namespace baleen {

// Decides which packets are tagged. A host's packets may be in any lane, so it must see them all in order.
class Tags {
 public:
  // Counts a packet, before its own matches start tags, and says whether it is tagged.
  bool admit(const Event& packet, u32 frame_size);

  // The packet that matched counts towards them. Its size is 0 at a flow's end.
  void start(const Event& match, std::span<const Tag> tags, u32 frame_size);

  u64 take_given_up() { return sessions_.take_given_up() + hosts_.take_given_up(); }

 private:
  struct Tagged {
    TagReach reach;
    u64 packets = 1;  // of a host, since it was first tagged
    u64 bytes = 0;
    u64 last_us = 0;
  };

  bool admit_for_host(const Event& packet, Address address, u32 frame_size);

  ExpiringMap<u64, Tagged> sessions_;  // by first packet
  ExpiringMap<HostKey, Tagged> hosts_;
};

}  // namespace baleen
