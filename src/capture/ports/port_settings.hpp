#pragma once

#include <string>
#include <vector>

#include "base/types.hpp"

namespace baleen {

enum class Mechanism : u8 { af_packet, af_xdp, nfqueue };

// How AF_PACKET shares packets among an interface's queues.
enum class Fanout : u8 { by_flow, by_cpu, by_card_queue };

// A network interface to listen on, or a queue of netfilter. A zero leaves the choice to the engine.
struct PortSettings {
  Mechanism mechanism = Mechanism::af_packet;
  std::string interface;
  u16 netfilter_queue = 0;
  std::string forwards_to;  // another port's interface, unless it is passive
  std::string filter;       // in tcpdump's language
  u32 queues = 0;
  u32 ring_packets = 0;
  Fanout fanout = Fanout::by_flow;
  bool promiscuous = true;

  bool is_inline() const { return mechanism == Mechanism::nfqueue || !forwards_to.empty(); }
  std::string name() const {
    return mechanism == Mechanism::nfqueue ? "NFQ#" + std::to_string(netfilter_queue) : interface;
  }
};

struct LiveSettings {
  std::vector<PortSettings> ports;  // none if the input is captures; all passive, or all inline
  bool blocks = false;              // inline, `drop` takes effect
  u64 max_latency_us = 0;           // how long a packet may wait for its batch to fill
  bool fails_open = false;          // inline, what the engine has no time for is let through

  bool is_inline() const { return !ports.empty() && ports.front().is_inline(); }
};

}  // namespace baleen
