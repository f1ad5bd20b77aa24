#include "output/cut_record.hpp"

#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/descriptor.hpp"

namespace baleen {
namespace {

std::string place_of_cuts(const std::filesystem::path& log) { return log.string() + ".cut"; }

std::ifstream read_from(const std::filesystem::path& path, u64 start) {
  std::ifstream in{path, std::ios::binary};
  in.seekg(static_cast<std::streamoff>(start));
  return in;
}

std::string after_last_line_end(const std::filesystem::path& log, u64 size) {
  std::ifstream in{log, std::ios::binary};
  for (u64 reach = 64 * u64{kib};; reach *= 2) {
    std::string tail(lesser(reach, size), '\0');
    in.seekg(static_cast<std::streamoff>(size - tail.size()));
    if (!in.read(tail.data(), std::ssize(tail))) return "";
    const size_t line_end = tail.rfind('\n');
    if (line_end != std::string::npos || reach >= size) return tail.substr(line_end + 1);
  }
}

}  // namespace

void set_cut_record_aside(const std::filesystem::path& log) {
  std::error_code no_plain_file;
  const u64 size = file_size(log, no_plain_file);
  const std::string tail = no_plain_file ? "" : after_last_line_end(log, size);
  if (tail.empty()) return;
  // Another process may be in the middle of writing it.
  std::this_thread::sleep_for(std::chrono::milliseconds{100});
  if (file_size(log, no_plain_file) != size) return;
  if (nlohmann::json::accept(tail) && std::ofstream{log, std::ios::app} << '\n' << std::flush) return;
  // A disk that is still full must not keep a sensor from starting, so this may fail.
  std::ofstream{place_of_cuts(log), std::ios::app} << tail << '\n';
  // An append-only file cannot be cut, but the next record can still have a line of its own.
  if (truncate(log.c_str(), static_cast<off_t>(size - tail.size())) != 0) std::ofstream{log, std::ios::app} << '\n';
}

CutTail::CutTail(std::filesystem::path log, u64 kept_size)
    : log_{std::move(log)}, place_{place_of_cuts(log_)}, start_in_log_{kept_size} {
  std::ofstream aside{place_, std::ios::app | std::ios::ate};
  checked(aside ? 0 : -1, "write " + place_.string());
  start_in_place_ = aside.tellp();
  try {
    std::ifstream tail = read_from(log_, kept_size);
    checked(tail ? 0 : -1, "read " + log_.string());
    aside << tail.rdbuf() << '\n';
    aside.close();
    checked(aside ? 0 : -1, "write " + place_.string());
    size_ = static_cast<u64>(tail.tellg()) - kept_size;
    checked(truncate(log_.c_str(), static_cast<off_t>(kept_size)), "cut " + log_.string());
  } catch (const Error&) {
    forget();
    throw;
  }
}

bool CutTail::forget_if_rewritten() const {
  std::error_code absent;
  if (file_size(place_, absent) != start_in_place_ + size_ + 1) return false;
  std::ifstream before = read_from(place_, start_in_place_);
  std::ifstream now = read_from(log_, start_in_log_);
  for (u64 left = size_; left != 0; --left) {
    if (before.rdbuf()->sbumpc() != now.rdbuf()->sbumpc()) return false;
  }
  forget();
  return true;
}

void CutTail::forget() const {
  std::error_code ignored;
  resize_file(place_, start_in_place_, ignored);
  if (start_in_place_ == 0) remove(place_, ignored);
}

}  // namespace baleen
