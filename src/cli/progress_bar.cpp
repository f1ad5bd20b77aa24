#include "cli/progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

namespace baleen {

ProgressBar::ProgressBar(const CaptureList& captures, bool may_show) : is_on_{may_show && isatty(STDERR_FILENO) == 1} {
  if (std::ranges::any_of(captures.captures, &ListedCapture::is_pipe)) return;
  for (const ListedCapture& capture : captures.captures) stored_size_ += capture.stored_size;
}

ProgressBar::~ProgressBar() {
  if (is_shown_) std::cerr << "\r\x1b[K";
}

void ProgressBar::show(const RunResult& so_far, u64 alerts) {
  constexpr size_t width = 20;
  const Clock::time_point now = Clock::now();
  if (!is_on_ || (is_shown_ && now - last_shown_ < std::chrono::milliseconds{200})) return;
  last_shown_ = now;
  is_shown_ = true;
  const double seconds = std::chrono::duration<double>{now - start_}.count();
  const auto bytes = static_cast<double>(so_far.counts[Counter::bytes]);
  std::string line = fmt::format("{:.1f} GB  {:.2f} Gbit/s  {} alerts", bytes * 1e-9, bytes * 8e-9 / seconds, alerts);
  if (stored_size_ != 0 && so_far.stored_bytes != 0) {
    const double share = std::min(static_cast<double>(so_far.stored_bytes) / static_cast<double>(stored_size_), 1.0);
    const auto left = static_cast<u64>(seconds * (1 - share) / share);
    line =
        fmt::format("[{:<{}}] {:3.0f}%  {}:{:02}:{:02} left  {}", std::string(static_cast<size_t>(share * width), '#'),
                    width, 100 * share, left / 3600, left / 60 % 60, left % 60, line);
  }
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  std::cerr << '\r' + line.substr(0, window.ws_col - 1U) + "\x1b[K";
}

}  // namespace baleen
