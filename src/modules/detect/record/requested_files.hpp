#pragma once

#include <tuple>

#include "modules/detect/event.hpp"
#include "modules/detect/host_tables.hpp"
#include "rules/keywords/files.hpp"

namespace baleen {

// The files that matches have asked to be stored, until their records come.
class RequestedFiles {
 public:
  void add(const FileRequest& request, const Event& match) {
    using enum FileRequest::Scope;
    if (request.scope == none) return;
    keys_.forget_expired(match.stamp.time_us);
    for (const bool to_server : {true, false}) {
      if (!(to_server ? request.uploads : request.downloads)) continue;
      if (request.scope == message && to_server != match.to_server) continue;
      keys_[{match.totals.first_packet, request.scope == flow ? any : match.transaction, to_server}] = {
          match.stamp.time_us + flow_state_lifetime_us};
    }
  }

  bool claim(const Event& record) {
    if (record.kind != Event::Kind::file) return false;
    const u64 flow = record.totals.first_packet;
    return keys_.erase({flow, record.transaction, record.to_server}) > 0 ||
           keys_.contains({flow, any, record.to_server});
  }

  u64 take_given_up() { return keys_.take_given_up(); }

 private:
  static constexpr u32 any = max_u32;

  struct Life {
    u64 last_us;
  };

  ExpiringMap<std::tuple<u64, u32, bool>, Life> keys_;  // a flow, a transaction and a direction
};

}  // namespace baleen
