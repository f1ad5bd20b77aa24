#pragma once

#include "base/search.hpp"

namespace baleen::smtp {

// Calls visit(scheme and all, what follows the scheme) for each URL in a text. Each scheme is followed by a space.
template <class Visit>
BALEEN_HD void for_each_url(Bytes text, Bytes schemes, const Visit& visit) {
  const auto ends_url = [](u8 byte) {
    return byte <= ' ' || byte == '"' || byte == '\'' || byte == '<' || byte == '>' || byte == ']';
  };
  for (u32 at = 0; (at = find_bytes(text, literal<"://">(), false, at)) < text.size();) {
    u32 end = at + 3;
    for (Bytes rest = schemes; !rest.empty() && rest[0] != 0; rest = rest.from(first_word(rest).size() + 1)) {
      const Bytes scheme = first_word(rest);
      if (scheme.size() > at || !equal_nocase(text.slice(at - scheme.size(), scheme.size()), scheme)) continue;
      while (end < text.size() && !ends_url(text[end])) ++end;
      if (end > at + 3) visit(text.first(end).from(at - scheme.size()), text.first(end).from(at + 3));
      break;
    }
    at = end;
  }
}

}  // namespace baleen::smtp
