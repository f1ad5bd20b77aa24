#include "modules/filter/packet_line.hpp"

#include <fmt/core.h>

#include "baleen/setup.hpp"
#include "modules/filter/layer_names.hpp"
#include "modules/filter/link_payload.hpp"
#include "modules/log_text.hpp"

namespace baleen::filter {
namespace {

void append_end(const Endpoints& ends, Address address, u16 port, std::string& text) {
  text += to_text(address, ends.ip_version);
  if (ends.has_ports) text += fmt::format(".{}", port);
}

void append_tcp(const TcpSummary& tcp, u32 length, std::string& text) {
  constexpr std::string_view letters = "FSRP.UEW";
  text += tcp.flags == 0 ? "Flags [none" : "Flags [";
  for (u32 bit = 0; bit < letters.size(); ++bit) {
    if ((tcp.flags >> bit & 1) != 0) text += letters[bit];
  }
  text += fmt::format("], seq {}", tcp.sequence);
  if (length > 0) text += fmt::format(":{}", tcp.sequence + length);
  if ((tcp.flags & tcp_flag::ack) != 0) text += fmt::format(", ack {}", tcp.acknowledgement);
  text += fmt::format(", win {}", tcp.window);
}

const char* icmp_type_name(u8 ip_version, u8 type) {
  constexpr struct {
    int ipv4;
    int ipv6;
    const char* name;
  } types[] = {{8, 128, "echo request"},
               {0, 129, "echo reply"},
               {3, 1, "unreachable"},
               {-1, 2, "packet too big"},
               {11, 3, "time exceeded"},
               {12, 4, "parameter problem"},
               {5, 137, "redirect"},
               {10, 133, "router solicitation"},
               {9, 134, "router advertisement"},
               {-1, 135, "neighbor solicitation"},
               {-1, 136, "neighbor advertisement"}};
  for (const auto& known : types) {
    if ((ip_version == 4 ? known.ipv4 : known.ipv6) == type) return known.name;
  }
  return nullptr;
}

void append_icmp(const Packet& packet, std::string& text) {
  const char* name = icmp_type_name(packet.ends.ip_version, packet.icmp.type);
  if (name == nullptr) {
    text += fmt::format(" type {}", packet.icmp.type);
  } else {
    text += fmt::format(" {}", name);
  }
  if (name != nullptr && std::string_view{name}.starts_with("echo")) {
    Cursor in{packet.transport_header().from(4)};
    text += fmt::format(", id {}", in.be16());
    text += fmt::format(", seq {}", in.be16());
  } else {
    text += fmt::format(", code {}", packet.icmp.code);
  }
}

// A Packet keeps no size for a payload that was not decoded, so the IP header is asked.
u32 stated_payload_size(const Packet& packet) {
  const Bytes header = packet.ip_header();
  const u32 total = packet.ends.ip_version == 4 ? Cursor{header.from(2)}.be16() : Cursor{header.from(4)}.be16() + 40;
  return total - lesser(total, header.size());
}

void append_ip(const Packet& packet, std::string& text) {
  const Endpoints& ends = packet.ends;
  text += ends.ip_version == 4 ? "IP " : "IP6 ";
  append_end(ends, ends.source, ends.source_port, text);
  text += " > ";
  append_end(ends, ends.destination, ends.destination_port, text);
  text += ": ";

  const bool counts_payload = packet.layer == Layer::tcp || packet.layer == Layer::udp;
  const u32 length = counts_payload ? packet.payload_size + packet.snapped : stated_payload_size(packet);
  if (packet.layer == Layer::tcp) {
    append_tcp(packet.tcp, length, text);
  } else {
    text += transport_name(ends.protocol);
  }
  if (packet.layer == Layer::icmp) append_icmp(packet, text);
  if (packet.layer == Layer::esp) text += fmt::format(", spi {:#010x}", packet.security_parameters_index);
  if (packet.layer == Layer::fragment) {
    const FragmentSummary& fragment = packet.fragment;
    text +=
        fmt::format(" fragment, id {}, offset {}, {}", fragment.id, fragment.offset, fragment.more ? "more" : "last");
  }
  text += fmt::format(", length {}", length);
}

void append_hardware_address(Bytes address, std::string& text) {
  for (u32 i = 0; i < address.size(); ++i) text += fmt::format("{}{:02x}", i == 0 ? "" : ":", address[i]);
}

// RFC 826. It adds nothing unless this is a request or a reply for IPv4 over Ethernet.
void append_arp(Cursor in, std::string& text) {
  in.skip(2);
  const bool is_usual = in.be32() == 0x0800'06'04;
  const u16 operation = in.be16();
  const Bytes sender_hardware = in.take(6);
  const ShortText sender = address_text({0, in.be32()}, 4);
  in.skip(6);
  const ShortText target = address_text({0, in.be32()}, 4);
  if (in.overrun || !is_usual) return;
  if (operation == 1) text += fmt::format(", Request who-has {} tell {}", target.view(), sender.view());
  if (operation == 2) {
    text += fmt::format(", Reply {} is-at ", sender.view());
    append_hardware_address(sender_hardware, text);
  }
}

void append_other(const Packet& packet, std::string& text) {
  const LinkPayload payload = link_payload(packet);
  if (payload.type != arp_type && packet.link_type == link_type::ethernet && packet.frame_size >= 12) {
    append_hardware_address({packet.frame + 6, 6}, text);
    text += " > ";
    append_hardware_address({packet.frame, 6}, text);
    text += ": ";
  }
  const bool is_known = payload.type != ether_type::unknown;
  text += is_known ? network_name(payload.type) : link_name(packet.link_type);
  if (payload.type == arp_type) append_arp({payload.bytes}, text);
  const u32 header_size = is_known ? packet.frame_size - payload.bytes.size() : 0;
  text += fmt::format(", length {}", greater(packet.wire_size, packet.frame_size) - header_size);
}

}  // namespace

void append_packet_line(const Packet& packet, std::string& text) {
  const ShortText time = fast_time(packet.time_us);
  text += time.view().substr(time.view().rfind('-') + 1);
  text += ' ';
  for (u32 i = 0; i < packet.ends.vlan_count; ++i) text += fmt::format("vlan {}, ", packet.ends.vlans[i]);
  if (packet.ends.ip_version != 0) {
    append_ip(packet, text);
  } else {
    append_other(packet, text);
  }
  text += is_malformed(packet) ? " [malformed or cut]\n" : "\n";
}

}  // namespace baleen::filter
