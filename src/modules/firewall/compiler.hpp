#pragma once

#include <vector>

#include "modules/firewall/policy.hpp"

namespace baleen::firewall {

// The image for a ClassifierView, whose rule numbers are places in policy.rules. However the rules overlap, it takes
// at most 72 MiB more than what grows in step with the rules and the items of their lists, some 32 bytes for each.
std::vector<u64> compile(const Policy& policy);

}  // namespace baleen::firewall
