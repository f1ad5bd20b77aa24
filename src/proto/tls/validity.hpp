#pragma once

#include <chrono>

#include "proto/tls/x509.hpp"

// When a certificate holds (RFC 5280, section 4.1.2.5).
namespace baleen::tls {

enum class Standing : u8 { early, valid, expired };

// In UTC.
struct CivilTime {
  u32 year = 0;
  u32 month = 1;
  u32 day = 1;
  u32 hour = 0;
  u32 minute = 0;
  u32 second = 0;

  BALEEN_HD constexpr std::chrono::year_month_day date() const {
    return {std::chrono::year{static_cast<i32>(year)}, std::chrono::month{month}, std::chrono::day{day}};
  }
  BALEEN_HD constexpr bool is_valid() const {
    return month >= 1 && month <= 12 && day >= 1 && day <= 31 && hour < 24 && minute < 60 && second <= 60;
  }
};

// Moments count seconds from long before any year of four digits, so that none is negative.
constexpr u64 unix_epoch = u64{1} << 40;

BALEEN_HD constexpr u64 moment_of(const CivilTime& time) {
  const i64 days = std::chrono::sys_days{time.date()}.time_since_epoch().count();
  return unix_epoch + static_cast<u64>(((days * 24 + time.hour) * 60 + time.minute) * 60 + time.second);
}

BALEEN_HD inline CivilTime time_at(u64 moment) {
  const std::chrono::sys_seconds time{std::chrono::seconds{static_cast<i64>(moment - unix_epoch)}};
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date{day};
  const auto second = static_cast<u32>((time - day).count());
  return {static_cast<u32>(i32{date.year()}),
          u32{date.month()},
          u32{date.day()},
          second / 3600,
          second / 60 % 60,
          second % 60};
}

// From YYMMDDHHMM, perhaps with the century and the seconds, and then Z or an offset. Anything else gives a time that
// is not valid.
BALEEN_HD BALEEN_OUTLINE inline CivilTime read_time(Cursor& validity) {
  constexpr u8 utc_time = 0x17;
  const DerValue value = read_der(validity);
  Cursor in{value.contents};
  bool is_numeric = true;
  const auto pair = [&] {
    const u32 tens = digit_value(in.byte());
    const u32 ones = digit_value(in.byte());
    is_numeric = is_numeric && tens < 10 && ones < 10;
    return 10 * tens + ones;
  };
  u32 year = pair();
  year = value.tag == utc_time ? year + (year < 50 ? 2000 : 1900) : 100 * year + pair();
  CivilTime time{year, pair(), pair(), pair(), pair()};
  if (!in.rest.empty() && is_digit(in.rest[0])) time.second = pair();
  if (const u8 sign = in.byte(); (sign == '+' || sign == '-') && time.is_valid()) {
    const u32 hours = pair();
    const u32 offset = 60 * (60 * hours + pair());
    time = time_at(sign == '+' ? moment_of(time) - offset : moment_of(time) + offset);
  }
  return is_numeric ? time : CivilTime{0, 0};
}

}  // namespace baleen::tls
