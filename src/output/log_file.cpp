#include "output/log_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <climits>

#include "output/cut_record.hpp"

namespace baleen {
namespace {

using namespace std::chrono_literals;

Descriptor connect_to(const std::filesystem::path& path, int type) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.native().copy(address.sun_path, sizeof address.sun_path) == sizeof address.sun_path)
    throw Error("the path of the socket " + path.string() + " is too long");
  const std::string action = "write " + path.string();
  Descriptor connection{checked(socket(AF_UNIX, type | SOCK_CLOEXEC, 0), action)};
  checked(connect(*connection, reinterpret_cast<const sockaddr*>(&address), sizeof address), action);
  return connection;
}

size_t end_of_line(std::string_view text, size_t from) { return std::min(text.find('\n', from), text.size() - 1) + 1; }

}  // namespace

LogFile::LogFile(const std::filesystem::path& folder, const LogFileSettings& settings, Warn warn)
    : path_{folder / settings.path}, settings_{settings}, warn_{warn} {
  if (settings.kind == LogFileSettings::Kind::kafka) {
    kafka_ = std::make_unique<KafkaProducer>(settings.kafka, warn, *lost_lines_);
    return;
  }
  std::error_code fault;
  create_directories(folder, fault);
  if (fault) throw Error("cannot make the log folder " + folder.string() + ": " + fault.message());
  try {
    open_anew(settings.append);
  } catch (const Error& error) {
    if (warn_ == nullptr || !is_socket()) throw;
    note_fault(error);
  }
}

void LogFile::reopen() {
  if (kafka_) return;
  open_anew(true);
  if (!settings_.is_standard_output() && !std::exchange(unfinished_, {}).empty()) ++*lost_lines_;
}

void LogFile::finish() {
  if (kafka_) return kafka_->finish();
  if (!unfinished_.empty()) write({});
  if (!std::exchange(unfinished_, {}).empty()) ++*lost_lines_;
}

void LogFile::open_anew(bool appends) {
  const std::string action = "write " + path_.string();
  const bool waits = warn_ == nullptr;
  if (is_socket()) {
    const int type = settings_.kind == LogFileSettings::Kind::stream_socket ? SOCK_STREAM : SOCK_DGRAM;
    descriptor_ = connect_to(path_, type | (waits ? 0 : SOCK_NONBLOCK));
  } else if (settings_.is_standard_output()) {  // a socket, as under systemd, cannot be opened by that name
    descriptor_ = Descriptor{checked(dup(STDOUT_FILENO), action)};
  } else {
    if (appends) set_cut_record_aside(path_);
    const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_APPEND | (appends ? 0 : O_TRUNC) | (waits ? 0 : O_NONBLOCK);
    descriptor_ = Descriptor{checked(open(path_.c_str(), flags, 0666), action)};
  }
  struct stat status{};
  checked(fstat(*descriptor_, &status), action);
  has_reader_ = !S_ISREG(status.st_mode);
}

// A reader that has used up its tenth of a second is not waited for in the next second.
void LogFile::write(std::string_view lines) {
  if (kafka_) return kafka_->write(lines);
  const Clock::time_point now = Clock::now();
  for (bool is_retry = false;; is_retry = true) {
    try {
      if (!descriptor_.is_open()) reopen();
      return write_all(lines, now < impatient_until_ ? now : now + 100ms);
    } catch (const Error& error) {
      if (warn_ == nullptr) throw;
      if (!is_retry && !descriptor_.is_open()) continue;  // the reader may have been restarted
      note_fault(error);
      if (now >= impatient_until_) impatient_until_ = Clock::now() + 1s;
      *lost_lines_ += std::ranges::count(lines, '\n');
      return;
    }
  }
}

void LogFile::note_fault(const Error& error) {
  if (Clock::now() < silent_until_) return;
  silent_until_ = Clock::now() + 1min;
  warn_(error.what());
}

void LogFile::write_all(std::string_view& lines, Clock::time_point deadline) {
  while (!unfinished_.empty() || !lines.empty()) {
    if (!unfinished_.empty()) {
      unfinished_.erase(0, write_some(unfinished_, deadline));
    } else if (const size_t written = write_some(lines, deadline); written > 0) {
      const size_t end = end_of_line(lines, written - 1);
      unfinished_ = lines.substr(written, end - written);
      lines.remove_prefix(end);
    }
  }
}

size_t LogFile::write_some(std::string_view text, Clock::time_point deadline) {
  if (settings_.kind == LogFileSettings::Kind::datagram_socket) text = text.substr(0, end_of_line(text, 0));
  if (warn_ != nullptr && has_reader_) {
    pollfd room{*descriptor_, POLLOUT};
    const auto patience = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (poll(&room, 1, static_cast<int>(std::max(patience, 0ms).count())) == 0)
      throw Error("cannot write " + path_.string() + ": its reader does not keep up");
    if (!is_socket()) text = text.substr(0, PIPE_BUF);  // standard output blocks, and only so much is sure to fit
  }
  const ssize_t written = is_socket() ? send(*descriptor_, text.data(), text.size(), MSG_NOSIGNAL)
                                      : ::write(*descriptor_, text.data(), text.size());
  const int cause = errno;
  if (written >= 0 || cause == EINTR || cause == EAGAIN) return std::max<ssize_t>(written, 0);
  if (cause == EMSGSIZE) {  // traffic decides a record's size, so this must not end the run
    ++*lost_lines_;
    return text.size();
  }
  if (is_socket()) descriptor_ = {};
  throw Error("cannot write " + path_.string() + ": " + std::generic_category().message(cause));
}

}  // namespace baleen
