#include "support/frames.hpp"

#include <arpa/inet.h>

#include <stdexcept>

namespace baleen::test {
namespace {

std::string address_bytes(const std::string& text) {
  const bool ipv6 = text.find(':') != std::string::npos;
  std::string bytes(ipv6 ? 16 : 4, '\0');
  if (inet_pton(ipv6 ? AF_INET6 : AF_INET, text.c_str(), bytes.data()) != 1) throw std::invalid_argument(text);
  return bytes;
}

std::string addresses(const Route& route) { return address_bytes(route.source) + address_bytes(route.destination); }

u16 checksum(std::string_view bytes) {
  u64 sum = 0;
  for (size_t i = 0; i < bytes.size(); ++i) sum += u32{static_cast<u8>(bytes[i])} << (i % 2 == 0 ? 8 : 0);
  while (sum > 0xffff) sum = (sum & 0xffff) + (sum >> 16);
  return static_cast<u16>(~sum);
}

Transport with_checksum(const Route& route, u8 protocol, const std::string& bytes, size_t at, u16 error = 0) {
  const std::string pseudo_header =
      protocol == IPPROTO_ICMP ? "" : addresses(route) + big_endian(protocol, 2) + big_endian(bytes.size(), 2);
  return {protocol, patched(bytes, at, big_endian(checksum(pseudo_header + bytes) ^ error, 2))};
}

struct Place {
  u32 offset = 0;
  bool more = false;
};

std::string ipv4_packet(const Route& route, u8 protocol, const std::string& payload, Place place) {
  const size_t header_size = 20 + route.ipv4_options.size();
  const std::string header =
      big_endian(0x4000 | header_size / 4 << 8, 2) + big_endian(header_size + payload.size(), 2) +
      big_endian(route.id, 2) + big_endian(place.offset / 8 | (place.more ? 0x2000 : 0), 2) +
      big_endian(route.hop_limit << 24 | protocol << 16, 4) + addresses(route) + route.ipv4_options;
  return patched(header, 10, big_endian(checksum(header), 2)) + payload;
}

std::string ipv6_packet(const Route& route, u8 protocol, std::string payload, Place place) {
  const auto prepend = [&](u8 type, const std::string& body) {
    payload = big_endian(protocol << 8, 2) + body + payload;
    protocol = type;
  };
  if (place.offset != 0 || place.more)
    prepend(IPPROTO_FRAGMENT, big_endian(place.offset | (place.more ? 1 : 0), 2) + big_endian(route.id, 4));
  for (size_t i = route.ipv6_extensions.size(); i-- > 0;) prepend(route.ipv6_extensions[i], std::string(6, '\0'));
  return hex("60000000") + big_endian(payload.size() << 16 | protocol << 8 | route.hop_limit, 4) + addresses(route) +
         payload;
}

std::string ethernet_frame(const Route& route, u8 protocol, const std::string& payload, Place place) {
  std::string header = hex("020000000002 020000000001");
  for (const u16 vlan : route.vlans) header += big_endian(0x81000000 | vlan, 4);
  if (route.is_ipv6()) return header + hex("86dd") + ipv6_packet(route, protocol, payload, place);
  return header + hex("0800") + ipv4_packet(route, protocol, payload, place);
}

}  // namespace

Route Route::reversed() const {
  Route other = *this;
  std::swap(other.source, other.destination);
  std::swap(other.source_port, other.destination_port);
  return other;
}

Transport tcp(const Route& route, const TcpHeader& header, std::string_view payload) {
  u64 size_and_flags = (5 + header.options.size() / 4) << 12;
  for (const char letter : header.flags) {
    if (letter != '!') size_and_flags |= u64{1} << std::string_view{"FSRPAU"}.find(letter);
  }
  std::string bytes = big_endian(route.source_port, 2) + big_endian(route.destination_port, 2) +
                      big_endian(header.sequence, 4) + big_endian(header.acknowledgement, 4) +
                      big_endian(size_and_flags << 48 | u64{header.window} << 32, 8) + header.options;
  return with_checksum(route, IPPROTO_TCP, bytes.append(payload), 16, header.flags.ends_with('!') ? 0x0100 : 0);
}

Transport udp(const Route& route, std::string_view payload) {
  std::string bytes = big_endian(route.source_port, 2) + big_endian(route.destination_port, 2) +
                      big_endian((8 + payload.size()) << 16, 4);
  return with_checksum(route, IPPROTO_UDP, bytes.append(payload), 6);
}

Transport icmp(const Route& route, u8 type, u8 code, std::string_view payload) {
  std::string bytes = big_endian(type << 8 | code, 2) + hex("0000 0007 0009");
  return with_checksum(route, route.is_ipv6() ? u8{IPPROTO_ICMPV6} : u8{IPPROTO_ICMP}, bytes.append(payload), 2);
}

std::string frame(const Route& route, const Transport& transport) {
  return ethernet_frame(route, transport.protocol, transport.bytes, {});
}

std::vector<std::string> fragments(const Route& route, const Transport& transport, u32 size) {
  std::vector<std::string> frames;
  for (u32 at = 0; at < transport.bytes.size(); at += size) {
    frames.push_back(ethernet_frame(route, transport.protocol, transport.bytes.substr(at, size),
                                    {at, at + size < transport.bytes.size()}));
  }
  return frames;
}

}  // namespace baleen::test
