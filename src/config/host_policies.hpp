#pragma once

#include "config/node.hpp"
#include "flow/overlap_policy.hpp"

namespace baleen::config {

HostPolicies read_host_policies(const Node& by_system);

}  // namespace baleen::config
