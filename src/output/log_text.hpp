#pragma once

#include <string>

#include "decode/packet.hpp"

// The spellings that the logs share.
namespace baleen {

// IPv6 with all eight groups written out, which is what readers of Suricata's logs expect.
std::string address_text(Address address, u8 ip_version);
std::string protocol_name(u8 protocol);

// In local time, as 2016-05-27T06:56:11.701229+0000 and as 05/27/2016-06:56:11.701229.
std::string iso_time(u64 time_us);
std::string fast_time(u64 time_us);

// With its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

// Control characters become \xNN, so that a user's text cannot forge a line or drive a terminal.
std::string printable(std::string_view text);

std::string base64(Bytes bytes);

}  // namespace baleen
