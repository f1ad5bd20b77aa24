#include "modules/filter/layer_names.hpp"

#include <fmt/core.h>

#include <map>

#include "modules/filter/link_payload.hpp"

namespace baleen::filter {
namespace {

using LayerNames = std::map<u16, const char*>;

std::string name_or_number(const LayerNames& names, u16 number, fmt::format_string<u16&> unnamed) {
  const auto name = names.find(number);
  return name == names.end() ? fmt::format(unnamed, number) : name->second;
}

}  // namespace

std::string link_name(u16 link_type) {
  static const LayerNames names{{0, "Loopback"},       {1, "Ethernet"},    {9, "PPP"},        {12, "Raw IP"},
                                {14, "Raw IP"},        {50, "Serial PPP"}, {51, "PPPoE"},     {101, "Raw IP"},
                                {104, "Cisco HDLC"},   {105, "802.11"},    {108, "Loopback"}, {113, "Linux cooked"},
                                {127, "802.11 radio"}, {228, "Raw IP"},    {229, "Raw IP"},   {276, "Linux cooked"}};
  return name_or_number(names, link_type, "link type {}");
}

std::string network_name(u16 ether_type) {
  static const LayerNames names{{llc_type, "LLC"},  {0x0800, "IPv4"},
                                {arp_type, "ARP"},  {0x0842, "Wake-on-LAN"},
                                {0x8035, "RARP"},   {0x8137, "IPX"},
                                {0x86dd, "IPv6"},   {0x8809, "Slow protocols"},
                                {0x880b, "PPP"},    {0x8863, "PPPoE discovery"},
                                {0x888e, "EAPOL"},  {0x88cc, "LLDP"},
                                {0x88e5, "MACsec"}, {0x88f7, "PTP"}};
  return name_or_number(names, ether_type, "ethertype {:#06x}");
}

std::string transport_name(u8 protocol) {
  static const LayerNames names{{1, "ICMP"},   {2, "IGMP"},  {4, "IPv4"},  {6, "TCP"},    {17, "UDP"},
                                {41, "IPv6"},  {47, "GRE"},  {50, "ESP"},  {51, "AH"},    {58, "ICMPv6"},
                                {88, "EIGRP"}, {89, "OSPF"}, {103, "PIM"}, {112, "VRRP"}, {132, "SCTP"}};
  return name_or_number(names, protocol, "protocol {}");
}

}  // namespace baleen::filter
