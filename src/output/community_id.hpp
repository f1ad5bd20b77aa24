#pragma once

#include <optional>
#include <string>

#include "decode/packet.hpp"

namespace baleen {

// Version 1 of Corelight's Community ID, by which other tools name the same flow. An ICMP message also needs its type.
std::string community_id(const Endpoints& ends, std::optional<IcmpSummary> icmp, u16 seed);

}  // namespace baleen
