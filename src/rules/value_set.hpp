#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "rules/rule_image.hpp"
#include "rules/rule_settings.hpp"

namespace baleen {

// The addresses or the ports of one end of a rule.
struct ValueSet {
  using Value = __uint128_t;
  using Intervals = std::vector<Interval<Value>>;

  std::array<Intervals, 2> families;  // IPv4 or ports, and IPv6; each sorted and apart
  bool has_negation = false;
};

// Reads lists such as [10.0.0.0/8,!$DNS_SERVERS] or ![80,1024:]. Equal texts share one set.
class ValueSetParser {
 public:
  enum class Kind : u8 { addresses, ports };

  ValueSetParser(Kind kind, Variables variables) : kind_{kind}, variables_{std::move(variables)} {}

  // Throws Error. The set lives as long as the parser.
  const ValueSet* parse(std::string_view text);
  // Throws Error if a list is wrong whatever its variables hold.
  static void check_literals(Kind kind, std::string_view text);

 private:
  struct Terms {
    ValueSet included;
    ValueSet excluded;
  };

  ValueSet resolve(std::string_view text, u32 depth);
  void collect_list(std::string_view list, Terms& terms, u32 depth);
  void collect(std::string_view term, Terms& terms, u32 depth);
  ValueSet everything() const;

  Kind kind_;
  Variables variables_;
  bool follows_variables_ = true;
  u32 terms_left_ = 0;
  size_t expanded_bytes_ = 0;
  std::map<std::string, ValueSet, std::less<>> known_;
  std::map<std::string, std::string, std::less<>> refusals_;  // so that a costly one is not repeated for each rule
};

}  // namespace baleen
