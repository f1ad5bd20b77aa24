#include "config/size.hpp"

#include <cmath>

#include "config/quantity.hpp"

namespace baleen {
namespace {

std::optional<int> bits_of_unit(std::string_view unit) {
  if (unit.empty() || unit == "b") return 0;
  const std::size_t prefix = std::string_view{"kmgt"}.find(unit.front());
  const std::string_view rest = unit.substr(1);
  if (prefix == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) return std::nullopt;
  return 10 * static_cast<int>(prefix + 1);
}

}  // namespace

std::optional<u64> parse_size(std::string_view text) {
  const std::optional<Quantity> size = parse_quantity(text);
  if (!size) return std::nullopt;
  const std::optional<int> bits = bits_of_unit(size->unit);
  if (!bits) return std::nullopt;
  const double bytes = std::ldexp(size->count, *bits);
  return bytes < 0x1p64 ? std::optional{static_cast<u64>(bytes)} : std::nullopt;
}

}  // namespace baleen
