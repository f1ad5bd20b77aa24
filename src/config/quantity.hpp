#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace baleen {

// A number and the unit after it, as in "1.5 GiB" or "2ms".
struct Quantity {
  double count = 0;
  std::string unit;  // in lower case; may be empty
};

inline std::optional<Quantity> parse_quantity(std::string_view text) {
  text = trimmed(text);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
  const std::optional<double> count = parse_number<double>(digits);
  if (!count) return std::nullopt;
  return Quantity{*count, lowered(trimmed(text.substr(digits.size())))};
}

}  // namespace baleen
