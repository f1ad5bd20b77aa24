#include "capture/ports/port.hpp"

#include <net/if.h>
#include <netinet/in.h>

#include <algorithm>
#include <cstring>

#include "capture/ports/af_packet.hpp"
#include "capture/ports/af_xdp.hpp"
#include "capture/ports/nfqueue.hpp"
#include "exec/host_threads.hpp"

namespace baleen {
namespace {

Port::Send send_on_link(const NetworkInterface& interface) {
  if (!interface.is_ethernet) return {};
  return [sender = std::make_shared<FrameSender>(interface)](Bytes frame) { return sender->send({&frame, 1}) == 0; };
}

// A host without IPv6 has no such socket, and no such packets to answer.
Port::Send send_by_route() {
  const auto sockets = std::make_shared<std::pair<Descriptor, Descriptor>>(
      checked(socket(AF_INET, SOCK_RAW | SOCK_CLOEXEC, IPPROTO_RAW), "open a raw socket, which takes CAP_NET_RAW"),
      socket(AF_INET6, SOCK_RAW | SOCK_CLOEXEC, IPPROTO_RAW));
  return [sockets](Bytes packet) {
    const auto send_to = [&](const Descriptor& socket, const auto& address) {
      return sendto(*socket, packet.data(), packet.size(), MSG_DONTWAIT, reinterpret_cast<const sockaddr*>(&address),
                    sizeof address) >= 0;
    };
    if (packet[0] >> 4 == 4) {
      sockaddr_in address{AF_INET};
      std::memcpy(&address.sin_addr, &packet[16], sizeof address.sin_addr);
      return send_to(sockets->first, address);
    }
    sockaddr_in6 address{AF_INET6};
    std::memcpy(&address.sin6_addr, &packet[24], sizeof address.sin6_addr);
    return send_to(sockets->second, address);
  };
}

Port open_netfilter_port(const PortSettings& settings, bool fails_open) {
  Port port{.name = settings.name(), .is_interface = false, .filter = {settings.filter, false}};
  port.queues = open_nfqueue(settings, fails_open);
  port.send_back = port.send_on = send_by_route();
  return port;
}

Port open_interface_port(PortSettings settings, const LiveSettings& live) {
  const NetworkInterface interface{settings.interface};
  const NetworkInterface onward{settings.is_inline() ? settings.forwards_to : settings.interface};
  Port port{settings.name(), true, interface.megabits, interface.near_cores, {settings.filter, interface.is_ethernet}};
  if (settings.is_inline()) interface.stop_merging_frames();
  // Receiving takes a thread little time, but the kernel's cores wait for each other at one ring.
  if (settings.queues == 0) settings.queues = std::clamp<u32>(usable_cores() / 2 / live.ports.size(), 1, 8);
  if (settings.mechanism == Mechanism::af_xdp) {
    interface.keep_vlan_tags();
    port.queues = open_af_xdp(settings, interface);
  } else if (settings.is_inline()) {
    port.queues = open_inline_af_packet(settings, interface, onward);
  } else {
    // What is filtered in the kernel takes no room in the ring, but VLAN tags are out of the frame there.
    const bool in_kernel = !port.filter.sees_tags();
    port.queues =
        open_passive_af_packet(settings, interface, in_kernel ? std::exchange(port.filter, {}) : FrameFilter{},
                               std::clamp<u64>(live.max_latency_us / 4000, 1, 100));
  }
  port.index = interface.index;
  port.send_back = send_on_link(interface);
  port.send_on = send_on_link(onward);
  return port;
}

}  // namespace

bool Port::has_gone() const {
  std::array<char, IF_NAMESIZE> present_name{};
  return index != 0 && if_indextoname(index, present_name.data()) == nullptr && errno == ENXIO;
}

std::vector<Port> open_ports(const LiveSettings& settings) {
  std::vector<Port> ports;
  for (const PortSettings& port : settings.ports) {
    ports.push_back(port.mechanism == Mechanism::nfqueue ? open_netfilter_port(port, settings.fails_open)
                                                         : open_interface_port(port, settings));
  }
  for (size_t i = 0; i < ports.size(); ++i) {
    const PortSettings& port = settings.ports[i];
    if (port.mechanism == Mechanism::af_xdp && port.is_inline())
      forward_af_xdp(ports[i].queues, std::ranges::find(ports, port.forwards_to, &Port::name)->queues);
  }
  return ports;
}

}  // namespace baleen
