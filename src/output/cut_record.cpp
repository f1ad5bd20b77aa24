#include "output/cut_record.hpp"

#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/types.hpp"

namespace baleen {
namespace {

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
  std::ofstream{log.string() + ".cut", std::ios::app} << tail << '\n';
  // An append-only file cannot be cut, but the next record can still have a line of its own.
  if (truncate(log.c_str(), static_cast<off_t>(size - tail.size())) != 0) std::ofstream{log, std::ios::app} << '\n';
}

}  // namespace baleen
