#pragma once

#include "base/types.hpp"

// Where each capture is inspected on its own, a packet's number has its capture's ordinal above its place in that.
namespace baleen {

constexpr u32 bits_within_capture = 34;
constexpr u32 most_separate_captures = 1U << 22;  // the top byte of a number is for a flow's depth
// A flow's key has room for the ordinal's remainder by this, so no batch spans more.
constexpr u32 captures_told_apart = 4096;

BALEEN_HD constexpr u64 first_number_of(u32 ordinal) { return u64{ordinal} << bits_within_capture | 1; }
BALEEN_HD constexpr u32 ordinal_in(u64 number) { return (number >> bits_within_capture) % most_separate_captures; }
BALEEN_HD constexpr u64 number_within_capture(u64 number) { return number % (u64{1} << bits_within_capture); }

}  // namespace baleen
