#pragma once

#include <sched.h>

#include <span>

#include "capture/ports/sockets.hpp"

namespace baleen {

// What the kernel says of a network interface. Throws Error if there is none of that name, or if it is down.
struct NetworkInterface {
  explicit NetworkInterface(std::string interface_name);

  // A frame that the card has put together from several could not be sent on.
  void stop_merging_frames() const;
  // XDP does not see a tag that the card has taken out. Some cards cannot be told not to, and are used as they are.
  void keep_vlan_tags() const;
  // For as long as the socket, which is one of AF_PACKET, is open.
  void make_promiscuous(const Descriptor& socket) const;

  std::string name;
  int index = 0;             // 0 for `any`
  bool is_ethernet = false;  // or else frames start with their IP header
  u32 mtu = 0;
  u32 receive_queues = 1;
  u32 megabits = 0;      // 0 if unknown
  cpu_set_t near_cores;  // of those that the process may use; all of them if none is nearer
};

// Sends frames out of an Ethernet interface, in order. One thread calls it.
class FrameSender {
 public:
  explicit FrameSender(const NetworkInterface& interface);

  // Gives how many could not be sent.
  u32 send(std::span<const Bytes> frames) const;

 private:
  Descriptor socket_;
};

// With no protocol, so that it receives nothing until it is bound to one.
Descriptor open_packet_socket(const NetworkInterface& interface);

}  // namespace baleen
