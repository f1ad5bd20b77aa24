#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <filesystem>

#include "base/error.hpp"

namespace baleen {

// Throws an Error that says "cannot <action>: <cause>".
inline sockaddr_un unix_address(const std::filesystem::path& path, const std::string& action) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.native().copy(address.sun_path, sizeof address.sun_path) == sizeof address.sun_path)
    throw Error("cannot " + action + ": the path is too long for a socket");
  return address;
}

}  // namespace baleen
