#pragma once

#include "base/search.hpp"

// Most header lines do not bear on where a message ends, so the parser only has to count them.
namespace baleen::http {

struct Lines {
  u32 count = 0;
  u32 size = 0;
};

// Whether the line at the start of the text may end the head, or be a header that the parser reads.
BALEEN_HD inline bool may_frame_message(Bytes text) {
  if (text.empty()) return true;
  switch (to_lower(text[0])) {
    case 'c':
      return starts_with_nocase(text, literal("content-l")) || starts_with_nocase(text, literal("content-e"));
    case 't':
      return starts_with_nocase(text, literal("transfer-"));
    case 'e':
      return starts_with_nocase(text, literal("expect"));
    default:
      return text[0] == '\r' || text[0] == '\n';
  }
}

// The whole lines before the first that may. In each round, every member takes the line feeds in its share of the bytes
// and looks at what follows them.
BALEEN_HD inline Lines leading_plain_headers(Team team, Bytes text) {
  Lines lines;
  if (may_frame_message(text)) return lines;
  const u32 share = team.size == 1 ? text.size() : 24;
  for (u32 round = 0; round < text.size(); round += team.size * share) {
    Lines own{0, round + team.rank * share};
    const Bytes within = text.first(own.size + share);
    bool stops = false;
    for (u32 line_feed = 0; !stops && (line_feed = find_byte(within, '\n', own.size)) < within.size();) {
      own = {own.count + 1, line_feed + 1};
      stops = may_frame_message(text.from(own.size));
    }
    const u32 stopper = team.first_with(stops);
    if (team.rank > stopper) own.count = 0;
    if (const u32 finders = team.votes(own.count > 0))
      lines = {lines.count + team.sum(own.count), team.from_member(highest_bit(finders), own.size)};
    if (stopper < team.size) break;
  }
  return lines;
}

}  // namespace baleen::http
