#include "capture/ports/tap.hpp"

#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

namespace baleen {

Descriptor open_tap(const std::string& name) {
  const std::string action = "open the TAP device " + name;
  ifreq request{};
  if (name.copy(request.ifr_name, IFNAMSIZ) == IFNAMSIZ) throw Error("cannot " + action + ": the name is too long");
  Descriptor tap{checked(open("/dev/net/tun", O_RDWR | O_CLOEXEC), action + " through /dev/net/tun")};
  request.ifr_flags = IFF_TAP | IFF_NO_PI;
  checked(ioctl(*tap, TUNSETIFF, &request), action + ", which takes root or CAP_NET_ADMIN");
  const Descriptor control{checked(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), action)};
  checked(ioctl(*control, SIOCGIFFLAGS, &request), action);
  if ((request.ifr_flags & IFF_UP) != 0) return tap;
  request.ifr_flags |= IFF_UP;
  checked(ioctl(*control, SIOCSIFFLAGS, &request), "bring up " + name);
  return tap;
}

}  // namespace baleen
