#pragma once

#include <span>
#include <string>
#include <vector>

#include "flow/flow_settings.hpp"
#include "modules/chain/module_kind.hpp"

namespace baleen::chain {

struct Link {
  Seat seat;
  ModuleKind kind;

  bool is_detection() const { return kind.make == nullptr; }
  bool follows_flows() const { return kind.bytes_per_flow != 0; }
};

// Which modules run, and in what order.
class Layout {
 public:
  static constexpr const char* detection = "detect";
  static constexpr u32 most_links = 100;

  // Commas part positions, and bars part the choices at one: `firewall,split,web|dns|none`. Throws Error.
  Layout(std::string_view text, std::span<const ModuleKind> kinds);

  const std::vector<Link>& links() const { return links_; }
  u32 positions() const { return links_.back().seat.position + 1; }
  std::span<const Link> at(u32 position) const;

  bool any(bool ModuleKind::* trait) const;
  bool has(std::string_view module) const;
  bool detects() const { return has(detection); }
  bool follows_flows() const { return !links_.back().seat.is_leading; }
  bool reads_streams() const;
  u64 bytes_per_flow() const;

  // Without detection, whose settings are Suricata's: bytes are released as they come, connections are picked up
  // without a handshake, and streams are no deeper than the modules need.
  FlowSettings suited(FlowSettings settings) const;

 private:
  void add(std::string_view name, Seat seat, std::span<const ModuleKind> kinds);
  void check_order() const;

  std::vector<Link> links_;
};

}  // namespace baleen::chain
