#pragma once

#include <array>

#include "base/span.hpp"

namespace baleen::test {

// Together they have every kind of instruction.
inline constexpr std::array filter_samples{"tcp port 80",
                                           "not udp",
                                           "udp portrange 50-60 or icmp[icmptype] = icmp-echo",
                                           "src net 10.0.0.0/8 and not ip broadcast",
                                           "ip6 and dst host 2001:db8:1::2",
                                           "vlan 7 and udp",
                                           "greater 60",
                                           "tcp[tcpflags] & (tcp-syn|tcp-fin) != 0",
                                           "tcp[(tcp[12] >> 4) * 4 : 4] = 0x47455420",
                                           "ip[6:2] & 0x1fff > 0",
                                           "ip6 protochain 17",
                                           "ip[2:2] - ((ip[0] & 15) << 2) >= len / 3",
                                           "ip[8] / ip[6] > 0 or udp",
                                           "ip[3] % ip[9] = 4 or len % 7 = 5",
                                           "(ip[9] ^ ip[3] | ip[8]) + ip[0] * ip[9] > 600",
                                           "-ip[9] & 2 = 2",
                                           "1 << ip[9] > 64 or 4096 >> ip[3] = 0 and ip[9] ^ 1 = 0",
                                           "ether[ether[14] - 70 : 2] > 0 or ip6"};

// As a byte of a frame, it can send libpcap's own loop for `protochain` round for ever.
constexpr char authentication_header = 51;

// By libpcap's interpreter, on Ethernet.
bool libpcap_takes(const char* expression, Bytes frame, u32 wire_size);

}  // namespace baleen::test
