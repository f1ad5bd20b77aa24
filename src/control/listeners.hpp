#pragma once

#include <sys/types.h>

#include <filesystem>

#include "base/descriptor.hpp"

// Sockets that operators connect to. They can be opened before privileges are dropped, and throw Error.
namespace baleen {

// A Unix socket that only its owner can reach. It takes the place of one that nothing listens on any more.
class CommandListener {
 public:
  CommandListener(std::filesystem::path path, uid_t owner);
  ~CommandListener();
  CommandListener(const CommandListener&) = delete;
  CommandListener& operator=(const CommandListener&) = delete;

  int descriptor() const { return *socket_; }

 private:
  std::filesystem::path path_;
  Descriptor socket_;
};

// Takes ADDRESS:PORT, or a port of loopback.
Descriptor listen_for_scrapes(const std::string& address);

// From now on a sensor's signals wait in this. It must come before the first thread.
Descriptor catch_signals();

}  // namespace baleen
