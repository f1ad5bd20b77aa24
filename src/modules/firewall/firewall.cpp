#include "modules/firewall/firewall.hpp"

#include "modules/firewall/compiler.hpp"
#include "modules/firewall/policy_file.hpp"

namespace baleen::firewall {
namespace {

Policy policy_of(Setup& setup) {
  setup.required_option("rules", "--firewall-rules");
  return read_policy(setup.options("rules"));
}

}  // namespace

Firewall::Firewall(Setup& setup)
    : rules_{setup.place(compile(policy_of(setup)))},
      allowed_{setup.counter("IP packets allowed")},
      refused_{setup.counter("packets dropped")} {}

}  // namespace baleen::firewall
