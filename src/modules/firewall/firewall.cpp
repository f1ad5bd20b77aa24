#include "modules/firewall/firewall.hpp"

#include "modules/firewall/compiler.hpp"
#include "modules/firewall/policy_file.hpp"

namespace baleen::firewall {

Firewall::Firewall(Setup& setup)
    : rules_{setup.place(compile(read_policy(setup.required_option("rules", "--firewall-rules"))))},
      allowed_{setup.counter("IP packets allowed")},
      refused_{setup.counter("packets dropped")} {}

}  // namespace baleen::firewall
