#pragma once

#include <string>
#include <vector>

#include "match/literal_set.hpp"

namespace baleen {

struct Literal {
  std::string bytes;  // 1 to 65535 of them
  bool nocase = false;
  u32 earliest_start = 0;
  u32 latest_end = max_u32;

  auto operator<=>(const Literal&) const = default;
};

// A literal's id is `first_id` plus its index.
LiteralSet compile_literals(const std::vector<Literal>& literals, u32 first_id, ImageBuilder& image);

}  // namespace baleen
