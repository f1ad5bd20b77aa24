#include "report/log_time.hpp"

#include <chrono>

#include "base/ascii.hpp"

namespace baleen {
namespace {

struct TimeText {  // A mismatch is remembered, so checks can be grouped.
  std::string_view rest;
  bool is_malformed = false;

  bool take(char letter) {
    if (!rest.starts_with(letter)) return false;
    rest.remove_prefix(1);
    return true;
  }
  bool has_digit() const { return !rest.empty() && is_digit(rest[0]); }
  u32 digits(u32 count, u32 most, char ending = 0) {
    u32 value = 0;
    for (; count > 0 && has_digit(); --count, rest.remove_prefix(1)) value = value * 10 + (rest[0] - '0');
    if (count > 0 || value > most || (ending != 0 && !take(ending))) is_malformed = true;
    return value;
  }
};

}  // namespace

std::optional<LogTime> parse_log_time(std::string_view text) {
  TimeText in{text};
  const std::chrono::year_month_day date{std::chrono::year{static_cast<int>(in.digits(4, 9999, '-'))},
                                         std::chrono::month{in.digits(2, 12, '-')},
                                         std::chrono::day{in.digits(2, 31, 'T')}};
  LogTime time{.seconds = std::chrono::sys_days{date}.time_since_epoch() / std::chrono::seconds{1}};
  time.seconds += 3600 * in.digits(2, 23, ':');
  time.seconds += 60 * in.digits(2, 59, ':');
  time.seconds += in.digits(2, 60);
  if (in.take('.')) {
    for (u32 scale = 100'000; in.has_digit(); scale /= 10) time.microseconds += scale * in.digits(1, 9);
  }
  if (const bool is_west = in.take('-'); is_west || in.take('+')) {
    const u32 hours = in.digits(2, 23);
    in.take(':');
    time.zone_minutes = (is_west ? -1 : 1) * static_cast<i32>(60 * hours + in.digits(2, 59));
    time.seconds -= 60 * time.zone_minutes;
  } else {
    in.take('Z');
  }
  if (in.is_malformed || !in.rest.empty() || !date.ok()) return std::nullopt;
  return time;
}

}  // namespace baleen
