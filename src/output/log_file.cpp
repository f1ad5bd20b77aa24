#include "output/log_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.hpp"

namespace baleen {
namespace {

std::shared_ptr<const int> own_descriptor(int descriptor) {
  return {new int{descriptor}, [](const int* owned) {
            if (*owned >= 0) close(*owned);
            delete owned;
          }};
}

}  // namespace

LogFile::LogFile(const std::filesystem::path& folder, const LogFileSettings& settings)
    : path_{folder / settings.path}, kind_{settings.kind} {
  std::error_code error;
  create_directories(folder, error);
  if (error) throw Error(fmt::format("cannot make the log folder {}: {}", folder.string(), error.message()));
  if (kind_ != LogFileSettings::Kind::regular) {
    connect_socket();
  } else if (settings.is_standard_output()) {  // a socket, as under systemd, cannot be opened by that name
    descriptor_ = own_descriptor(dup(STDOUT_FILENO));
  } else {
    descriptor_ = own_descriptor(
        open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (settings.append ? O_APPEND : O_TRUNC), 0666));
  }
  if (*descriptor_ < 0) fail();
}

void LogFile::connect_socket() {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path_.native().size() >= sizeof address.sun_path)
    throw Error("the path of the socket " + path_.string() + " is too long");
  path_.native().copy(address.sun_path, path_.native().size());
  const int type = kind_ == LogFileSettings::Kind::stream_socket ? SOCK_STREAM : SOCK_DGRAM;
  descriptor_ = own_descriptor(socket(AF_UNIX, type | SOCK_CLOEXEC, 0));
  if (*descriptor_ < 0 || connect(*descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    fail();
}

void LogFile::write(std::string_view lines) {
  while (!lines.empty()) {
    const std::string_view part = kind_ == LogFileSettings::Kind::datagram_socket
                                      ? lines.substr(0, std::min(lines.find('\n'), lines.size()) + 1)
                                      : lines;
    const ssize_t written = kind_ == LogFileSettings::Kind::regular
                                ? ::write(*descriptor_, part.data(), part.size())
                                : send(*descriptor_, part.data(), part.size(), MSG_NOSIGNAL);
    if (written < 0 && errno == EMSGSIZE) {  // traffic decides a record's size, so this must not end the run
      ++oversized_lines_;
      lines.remove_prefix(part.size());
    } else if (written < 0 && errno != EINTR) {
      fail();
    }
    if (written > 0) lines.remove_prefix(static_cast<size_t>(written));
  }
}

void LogFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
}

}  // namespace baleen
