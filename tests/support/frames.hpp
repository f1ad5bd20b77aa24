#pragma once

#include <vector>

#include "support/wire.hpp"

// Ethernet frames whose lengths and checksums are right.
namespace baleen::test {

struct Route {
  std::string source = "10.0.0.1";
  std::string destination = "192.0.2.1";
  u16 source_port = 40000;
  u16 destination_port = 80;
  std::vector<u16> vlans;
  std::vector<u8> ipv6_extensions;  // their types; each is eight bytes long
  std::string ipv4_options;
  u8 hop_limit = 64;
  u16 id = 1;

  bool is_ipv6() const { return source.find(':') != std::string::npos; }
  Route reversed() const;
};

inline Route ipv6_route() { return {"2001:db8::1", "2001:db8:1::2"}; }
inline Route to_port(u16 port) { return {.destination_port = port}; }

// What an IP packet carries.
struct Transport {
  u8 protocol;
  std::string bytes;
};

struct TcpHeader {
  std::string flags;  // of FSRPAU, and ! for a bad checksum
  u32 sequence = 0;
  u32 acknowledgement = 0;
  u16 window = 65535;
  std::string options;
};

Transport tcp(const Route& route, const TcpHeader& header, std::string_view payload = {});
Transport udp(const Route& route, std::string_view payload);
Transport icmp(const Route& route, u8 type, u8 code, std::string_view payload);  // with id 7 and sequence number 9

std::string frame(const Route& route, const Transport& transport);
inline std::string udp_frame(std::string_view payload, const Route& route = {}) {
  return frame(route, udp(route, payload));
}

// `size` is a multiple of eight.
std::vector<std::string> fragments(const Route& route, const Transport& transport, u32 size);

}  // namespace baleen::test
