#include "control/listeners.hpp"

#include <event2/util.h>
#include <sys/signalfd.h>
#include <sys/stat.h>

#include <csignal>

#include "base/unix_address.hpp"
#include "capture/ports/sockets.hpp"

namespace baleen {
namespace {

Descriptor stream_socket(int family, const std::string& action) {
  return Descriptor{checked(socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), action)};
}

}  // namespace

CommandListener::CommandListener(std::filesystem::path path, uid_t owner) : path_{std::move(path)} {
  const std::string action = "take commands at " + path_.string();
  const sockaddr_un address = unix_address(path_, action);
  std::error_code ignored;  // binding says why
  create_directories(path_.parent_path(), ignored);
  const bool is_refused =
      connect(*stream_socket(AF_UNIX, action), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
      errno == ECONNREFUSED;
  if (is_refused && is_socket(path_, ignored)) remove(path_, ignored);

  socket_ = stream_socket(AF_UNIX, action);
  checked(fchmod(*socket_, S_IRUSR | S_IWUSR), action);  // the file takes its mode from the socket
  bind_to(socket_, address, action);
  checked(lchown(path_.c_str(), owner, static_cast<gid_t>(-1)), action);
  checked(listen(*socket_, SOMAXCONN), action);
}

CommandListener::~CommandListener() { unlink(path_.c_str()); }

Descriptor listen_for_scrapes(const std::string& address) {
  const std::string action = "serve metrics at " + address;
  std::string whole = address.find(':') == std::string::npos ? "127.0.0.1:" + address : address;
  if (whole.starts_with("localhost:") || whole.starts_with(':')) whole.replace(0, whole.find(':'), "127.0.0.1");
  sockaddr_in6 parsed{};  // either family has its port in the same place
  auto* any = reinterpret_cast<sockaddr*>(&parsed);
  int size = sizeof parsed;
  if (evutil_parse_sockaddr_port(whole.c_str(), any, &size) != 0 || parsed.sin6_port == 0)
    throw Error("cannot " + action + ": it takes a port, or an address and a port such as 0.0.0.0:9918");
  Descriptor socket = stream_socket(parsed.sin6_family, action);
  set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1, action);
  checked(bind(*socket, any, size), action);
  checked(listen(*socket, SOMAXCONN), action);
  return socket;
}

Descriptor catch_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of a log is to act as a full disk does
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR2}) sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return Descriptor{checked(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC), "wait for signals")};
}

}  // namespace baleen
