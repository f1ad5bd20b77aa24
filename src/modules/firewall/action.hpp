#pragma once

#include "base/types.hpp"

namespace baleen::firewall {

enum class Action : u8 { allow, drop, reject };

}  // namespace baleen::firewall
