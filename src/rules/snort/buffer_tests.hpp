#pragma once

#include "rules/rule_syntax.hpp"

namespace baleen::snort {

// Rewrites the tests that follow one naming of a buffer. Snort puts the cursor at the buffer's start each time, while
// Suricata goes on from an earlier match, so a relative test becomes an absolute one until the cursor has moved.
class BufferTests {
 public:
  explicit BufferTests(bool in_payload) : in_payload_{in_payload} {}

  // Throws Error or Unsupported.
  RuleOptions translate(const RuleOption& test);

 private:
  RuleOptions content(std::string_view value);
  RuleOption expression(const RuleOption& test);
  RuleOptions length(std::string_view value) const;
  RuleOption data_at(std::string_view value) const;
  RuleOption bytes(const RuleOption& test);
  bool is_relative(const std::vector<std::string_view>& settings) const;

  bool in_payload_;
  bool cursor_moved_ = false;
};

}  // namespace baleen::snort
