#include "capture/ports/interface.hpp"

#include <linux/ethtool.h>
#include <linux/if_packet.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <sys/ioctl.h>

#include <array>
#include <fstream>

#include "base/ascii.hpp"

namespace baleen {
namespace {

int ask_about(const std::string& name, unsigned long request, ifreq& answer) {
  const Descriptor any_socket{socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
  name.copy(answer.ifr_name, IFNAMSIZ - 1);
  return ioctl(*any_socket, request, &answer);
}

template <class Message>
int ask_driver(const std::string& name, Message& message) {
  ifreq request{};
  request.ifr_data = reinterpret_cast<char*>(&message);
  return ask_about(name, SIOCETHTOOL, request);
}

int clear_flag(const std::string& name, u32 flag) {
  ethtool_value flags{ETHTOOL_GFLAGS};
  if (ask_driver(name, flags) != 0 || (flags.data & flag) == 0) return 0;
  flags = {ETHTOOL_SFLAGS, flags.data & ~flag};
  return ask_driver(name, flags);
}

cpu_set_t cores_near(const std::string& name) {
  cpu_set_t usable;
  sched_getaffinity(0, sizeof usable, &usable);
  std::string mask;
  std::ifstream{"/sys/class/net/" + name + "/device/local_cpus"} >> mask;
  std::erase(mask, ',');
  cpu_set_t near;
  CPU_ZERO(&near);
  for (size_t core = 0; core < 4 * mask.size(); ++core) {
    if ((digit_value(mask[mask.size() - 1 - core / 4]) >> core % 4 & 1) != 0) CPU_SET(core, &near);
  }
  CPU_AND(&near, &near, &usable);
  return CPU_COUNT(&near) > 0 ? near : usable;
}

}  // namespace

NetworkInterface::NetworkInterface(std::string interface_name)
    : name{std::move(interface_name)}, near_cores{cores_near(name)} {
  if (name == "any") return;
  index = static_cast<int>(if_nametoindex(name.c_str()));
  if (index == 0) throw Error("there is no network interface named '" + name + "'");
  ifreq answer{};
  checked(ask_about(name, SIOCGIFFLAGS, answer), "look at " + name);
  if ((answer.ifr_flags & IFF_UP) == 0) throw Error(name + " is down; 'ip link set " + name + " up' brings it up");
  checked(ask_about(name, SIOCGIFHWADDR, answer), "look at " + name);
  is_ethernet = answer.ifr_hwaddr.sa_family == ARPHRD_LOOPBACK || answer.ifr_hwaddr.sa_family == ARPHRD_ETHER;
  checked(ask_about(name, SIOCGIFMTU, answer), "look at " + name);
  mtu = static_cast<u32>(answer.ifr_mtu);
  if (ethtool_channels channels{ETHTOOL_GCHANNELS}; ask_driver(name, channels) == 0)
    receive_queues = greater(channels.rx_count + channels.combined_count, 1U);
  if (ethtool_cmd link{ETHTOOL_GSET}; ask_driver(name, link) == 0 && ethtool_cmd_speed(&link) != max_u32)
    megabits = ethtool_cmd_speed(&link);
}

void NetworkInterface::stop_merging_frames() const {
  if (ethtool_value gro{ETHTOOL_GGRO}; ask_driver(name, gro) == 0 && gro.data != 0) {
    gro = {ETHTOOL_SGRO, 0};
    checked(ask_driver(name, gro), "turn GRO off on " + name);
  }
  checked(clear_flag(name, ETH_FLAG_LRO), "turn LRO off on " + name);
}

void NetworkInterface::keep_vlan_tags() const { clear_flag(name, ETH_FLAG_RXVLAN); }

void NetworkInterface::make_promiscuous(const Descriptor& socket) const {
  if (index == 0) return;
  set_option(socket, SOL_PACKET, PACKET_ADD_MEMBERSHIP, packet_mreq{index, PACKET_MR_PROMISC},
             "make " + name + " promiscuous");
}

Descriptor open_packet_socket(const NetworkInterface& interface) {
  return Descriptor{checked(socket(AF_PACKET, (interface.is_ethernet ? SOCK_RAW : SOCK_DGRAM) | SOCK_CLOEXEC, 0),
                            "open " + interface.name + ", which takes root or CAP_NET_RAW")};
}

FrameSender::FrameSender(const NetworkInterface& interface) : socket_{open_packet_socket(interface)} {
  if (!interface.is_ethernet) throw Error("cannot send on " + interface.name + ": it is not an Ethernet interface");
  bind_to(socket_, sockaddr_ll{AF_PACKET, 0, interface.index}, "send on " + interface.name);
  // So that a link that has stalled loses frames, and does not hold up the sensor for good.
  set_option(socket_, SOL_SOCKET, SO_SNDTIMEO, timeval{0, 10'000}, "send on " + interface.name);
}

u32 FrameSender::send(std::span<const Bytes> frames) const {
  constexpr size_t at_once = 64;
  std::array<iovec, at_once> parts{};
  std::array<mmsghdr, at_once> messages{};
  u32 unsent = 0;
  while (!frames.empty()) {
    const size_t count = lesser(frames.size(), at_once);
    for (size_t i = 0; i < count; ++i) {
      parts[i] = {const_cast<u8*>(frames[i].data()), frames[i].size()};
      messages[i].msg_hdr = {.msg_iov = &parts[i], .msg_iovlen = 1};
    }
    const int sent = sendmmsg(*socket_, messages.data(), count, 0);
    if (sent < 0 && errno == EINTR) continue;
    const size_t lost = sent > 0 ? 0 : (errno == EAGAIN ? frames.size() : 1);
    unsent += lost;
    frames = frames.subspan(sent > 0 ? sent : lost);
  }
  return unsent;
}

}  // namespace baleen
