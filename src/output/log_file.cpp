#include "output/log_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <climits>
#include <map>

#include "base/unix_address.hpp"
#include "output/cut_record.hpp"

namespace baleen {
namespace {

using namespace std::chrono_literals;

Descriptor connect_to(const std::filesystem::path& path, int type) {
  const std::string action = "write " + path.string();
  const sockaddr_un address = unix_address(path, action);
  Descriptor connection{checked(socket(AF_UNIX, type | SOCK_CLOEXEC, 0), action)};
  checked(connect(*connection, reinterpret_cast<const sockaddr*>(&address), sizeof address), action);
  return connection;
}

size_t end_of_line(std::string_view text, size_t from) { return std::min(text.find('\n', from), text.size() - 1) + 1; }

}  // namespace

LogFile::LogFile(const std::filesystem::path& folder, const LogFileSettings& settings, Warn warn)
    : path_{folder / settings.path}, settings_{settings}, warning_{warn} {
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
    if (!warning_.is_possible() || !(is_socket() || is_fifo(path_, fault))) throw;
    warning_.give(error.what());
  }
}

std::shared_ptr<LogFile::OpenLine> LogFile::OpenLine::of_file(u64 device, u64 inode) {
  static std::mutex guard;
  static std::map<std::pair<u64, u64>, std::weak_ptr<OpenLine>> lines;
  const std::scoped_lock lock{guard};
  std::erase_if(lines, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<OpenLine>& known = lines[{device, inode}];
  std::shared_ptr<OpenLine> line = known.lock();
  if (!line) known = line = std::make_shared<OpenLine>();
  return line;
}

// The start of an open line is still in a pipe that stays the same. In a named file it has been set aside.
void LogFile::reopen() {
  if (kafka_) return;
  const std::shared_ptr<OpenLine> before = line_;
  open_anew(true);
  if (line_ != before || !(has_reader_ || settings_.is_standard_output())) give_up(*before);
}

void LogFile::finish() {
  if (kafka_) return kafka_->finish();
  if (descriptor_.is_open()) write({});
  give_up(*line_);
}

void LogFile::give_up(OpenLine& line) {
  const std::scoped_lock lock{line.mutex};
  if (!std::exchange(line.rest, {}).empty()) ++*lost_lines_;
}

void LogFile::open_anew(bool appends) {
  const std::string action = "write " + path_.string();
  const bool waits = !warning_.is_possible();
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
  if (!has_reader_) flock(*descriptor_, LOCK_SH | LOCK_NB);  // so that no hunt which is resumed cuts it back
  line_ = is_socket() ? std::make_shared<OpenLine>() : OpenLine::of_file(status.st_dev, status.st_ino);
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
      if (!warning_.is_possible()) throw;
      if (!is_retry && !descriptor_.is_open()) continue;  // the reader may have been restarted
      warning_.give(error.what());
      if (now >= impatient_until_) impatient_until_ = Clock::now() + 1s;
      *lost_lines_ += std::ranges::count(lines, '\n');
      return;
    }
  }
}

void LogFile::write_all(std::string_view& lines, Clock::time_point deadline) {
  const std::scoped_lock lock{line_->mutex};
  std::string& rest = line_->rest;
  while (!rest.empty() || !lines.empty()) {
    if (!rest.empty()) {
      rest.erase(0, write_some(rest, deadline));
    } else if (const size_t written = write_some(lines, deadline); written > 0) {
      const size_t end = end_of_line(lines, written - 1);
      rest = lines.substr(written, end - written);
      lines.remove_prefix(end);
    }
  }
}

size_t LogFile::write_some(std::string_view text, Clock::time_point deadline) {
  if (settings_.kind == LogFileSettings::Kind::datagram_socket) text = text.substr(0, end_of_line(text, 0));
  if (warning_.is_possible() && has_reader_) {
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
