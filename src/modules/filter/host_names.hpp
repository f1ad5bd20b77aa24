#pragma once

#include <functional>
#include <string>
#include <vector>

namespace baleen::filter {

using HostLookup = std::function<std::vector<std::string>(const std::string& name)>;

// Asks the system's resolver. An unknown name has no addresses.
std::vector<std::string> look_up_host(const std::string& name);

// Turns `host example.org` into `host (192.0.2.1 or 2001:db8::1)`. Left to libpcap, the name would be looked up again
// for each link type, with a wait and perhaps another answer each time. Throws Error for a name without addresses.
std::string with_host_addresses(const std::string& expression, const HostLookup& look_up);

}  // namespace baleen::filter
