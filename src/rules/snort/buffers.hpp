#pragma once

#include <optional>
#include <span>

#include "rules/rule_image.hpp"
#include "rules/rule_syntax.hpp"

namespace baleen::snort {

// One of Snort 3's sticky buffers, in Suricata's words.
struct Buffer {
  std::string name;
  u8 directions = direction::both;
  std::string part;      // an expression whose group is the part of the buffer that is meant; empty for the whole
  bool decoded = false;  // the part is to be percent-decoded

  bool is_payload() const { return name == "pkt_data"; }
  bool is_http() const { return name.starts_with("http.") || name == "file.data"; }

  // The options that make it the current buffer, and fail if a message lacks it.
  RuleOptions selection() const;
};

// Empty if the first option names no buffer. The others are those that follow it, and `directions` are the flow's.
std::optional<Buffer> find_buffer(std::span<const RuleOption> options, u8 directions);

}  // namespace baleen::snort
