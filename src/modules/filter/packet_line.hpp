#pragma once

#include <string>

#include "decode/packet.hpp"

namespace baleen::filter {

// One line, with its end, much as `tcpdump -nS` prints it. The packet's frame is in the host's memory. Only numbers
// are taken from the wire, so a packet cannot forge a line or drive a terminal.
void append_packet_line(const Packet& packet, std::string& text);

}  // namespace baleen::filter
