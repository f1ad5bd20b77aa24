#pragma once

#include <array>
#include <string>

#include "decode/packet.hpp"

// The spellings that the logs share.
namespace baleen {

// It spares the many addresses and times of a log an allocation each.
struct ShortText {
  std::array<char, 40> letters{};
  size_t size = 0;

  std::string_view view() const { return {letters.data(), size}; }
};

// IPv6 with all eight groups written out, which is what readers of Suricata's logs expect.
ShortText address_text(Address address, u8 ip_version);
std::string protocol_name(u8 protocol);

// In local time, as 2016-05-27T06:56:11.701229+0000 and as 05/27/2016-06:56:11.701229.
ShortText iso_time(u64 time_us);
ShortText fast_time(u64 time_us);

// With its quotes. This and the next spell a byte that is not UTF-8 as \xNN.
std::string json_string(std::string_view text);

// Control characters become \xNN, so that a user's text cannot forge a line or drive a terminal.
std::string printable(std::string_view text);

std::string base64(Bytes bytes);

}  // namespace baleen
