#pragma once

#include <string>

#include "base/types.hpp"

// Each gives a short name, or else the kind of number and its value.
namespace baleen::filter {

std::string link_name(u16 link_type);
std::string network_name(u16 ether_type);
std::string transport_name(u8 protocol);

}  // namespace baleen::filter
