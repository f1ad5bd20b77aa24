#pragma once

#include <string>

#include "make_trace/trace.hpp"

namespace baleen::bench {

// Many copies of a few flows, each under addresses of its own.
struct Workload {
  std::vector<Flow> flows;  // all of one length; the copies take them in turn
  u32 copies = 0;
  u32 at_once = 0;  // so many send their packets by turns
};

// Only dense-patterns reads the rules. Throws Error for an unknown name.
Workload workload_named(const std::string& name, const std::string& rule_file);

// A handshake, a request that is cut within /marked-session, the rest of it, a response and a close. Each packet has
// its `seconds`, in a flood that lasts one.
Flow marked_session();

}  // namespace baleen::bench
