#pragma once

#include <set>
#include <tuple>

#include "modules/detect/event.hpp"
#include "rules/keywords/files.hpp"

namespace baleen {

// The files that matches have asked to be stored, until their records come.
class RequestedFiles {
 public:
  void add(const FileRequest& request, const Event& match) {
    using enum FileRequest::Scope;
    if (request.scope == none) return;
    for (const bool to_server : {true, false}) {
      if (!(to_server ? request.uploads : request.downloads)) continue;
      if (request.scope == message && to_server != match.to_server) continue;
      keys_.emplace(match.totals.first_packet, request.scope == flow ? any : match.transaction, to_server);
    }
  }

  bool claim(const Event& record) {
    if (record.kind != Event::Kind::file) return false;
    const u64 flow = record.totals.first_packet;
    return keys_.erase({flow, record.transaction, record.to_server}) > 0 ||
           keys_.contains({flow, any, record.to_server});
  }

 private:
  static constexpr u32 any = max_u32;

  std::set<std::tuple<u64, u32, bool>> keys_;  // a flow, a transaction and a direction
};

}  // namespace baleen
