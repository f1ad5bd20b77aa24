#include "config/host_policies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "rules/value_set.hpp"

namespace baleen::config {
namespace {

OverlapPolicy policy_of(const Node& system) {
  using enum OverlapPolicy;
  const Node named{system.name, system.key, system.origin, system.name};
  return named.choice_or(bsd, {{"windows", bsd},
                               {"windows2k3", bsd},
                               {"bsd", bsd},
                               {"bsd-right", bsd},
                               {"macos", bsd},
                               {"irix", bsd},
                               {"hpux10", bsd},
                               {"hpux11", solaris},
                               {"solaris", solaris},
                               {"old-solaris", solaris},
                               {"linux", linux_2_4},
                               {"old-linux", old_linux},
                               {"vista", vista}});
}

Address address_of(ValueSet::Value value) { return {static_cast<u64>(value >> 64), static_cast<u64>(value)}; }

}  // namespace

HostPolicies read_host_policies(const Node& by_system) {
  const Variables none;
  ValueSetParser parser{ValueSetParser::Kind::addresses, none};
  std::vector<std::pair<ValueSet::Value, HostPolicies::Network>> by_width;
  for (const Node& system : by_system.children) {
    const OverlapPolicy policy = policy_of(system);
    for (const std::string& text : system.texts()) {
      try {
        for (u8 ip_version = 4; const ValueSet::Intervals& family : parser.parse(text)->families) {
          for (const auto& [first, last] : family)
            by_width.push_back({last - first, {address_of(first), address_of(last), ip_version, policy}});
          ip_version = 6;
        }
      } catch (const Error& error) {
        throw Error(fmt::format("{}: {}: {}", system.origin, system.key, error.what()));
      }
    }
  }
  std::ranges::stable_sort(by_width, {}, [](const auto& entry) { return entry.first; });
  while (!by_width.empty() && by_width.back().second.policy == OverlapPolicy::bsd) by_width.pop_back();
  if (by_width.size() > HostPolicies::most_networks) {
    throw Error(fmt::format("{}: host-os-policy tells {} networks apart, and the limit is {}", by_system.origin,
                            by_width.size(), HostPolicies::most_networks));
  }
  HostPolicies hosts;
  for (const auto& [width, network] : by_width) hosts.networks.at(hosts.count++) = network;
  return hosts;
}

}  // namespace baleen::config
