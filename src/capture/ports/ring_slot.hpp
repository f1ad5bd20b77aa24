#pragma once

#include <linux/if_packet.h>

#include <cstring>

#include "capture/record.hpp"

namespace baleen {

constexpr u16 ethernet_link = 1;
constexpr u16 raw_ip_link = 101;

// A ring of AF_PACKET reserves this before each frame.
constexpr u32 vlan_tag_size = 4;

// The kernel takes a frame's outer VLAN tag out, and notes it in the header of the slot. This puts it back.
template <class SlotHeader>
Record record_in_slot(SlotHeader& slot, u16 link_type, u16 tag_type, u16 tag) {
  constexpr u32 addresses_size = 12;
  u8* frame = reinterpret_cast<u8*>(&slot) + slot.tp_mac;
  u32 added = 0;
  if ((slot.tp_status & TP_STATUS_VLAN_VALID) != 0 && link_type == ethernet_link && slot.tp_snaplen >= addresses_size) {
    added = vlan_tag_size;
    std::memmove(frame - added, frame, addresses_size);
    frame -= added;
    const u32 word = __builtin_bswap32(u32{tag_type} << 16 | tag);
    std::memcpy(frame + addresses_size, &word, sizeof word);
  }
  return {{frame, slot.tp_snaplen + added},
          slot.tp_sec * microseconds_per_second + slot.tp_nsec / 1000,
          slot.tp_len + added,
          link_type};
}

}  // namespace baleen
