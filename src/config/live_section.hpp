#pragma once

#include "config/sections.hpp"

namespace baleen::config {

// What the flags say of live capture.
struct LiveRequest {
  std::string section;                  // af-packet, af-xdp or pcap; empty for none
  std::vector<std::string> interfaces;  // none: all that the section lists
  std::vector<u16> netfilter_queues;
  std::string filter;  // in place of the configured ones

  bool empty() const { return section.empty() && netfilter_queues.empty(); }
};

// These take the root of the configuration, and throw Error.
LiveSettings read_live_settings(const Node& root, const LiveRequest& request);
SensorSettings read_sensor_settings(const Node& root);

// Reads a time such as 500us, 2ms or 0.1s, up to a minute. A bare number is milliseconds.
std::optional<u64> parse_microseconds(std::string_view text);

}  // namespace baleen::config
