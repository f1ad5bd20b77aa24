#pragma once

#include "proto/http/syntax.hpp"

// Most header lines do not bear on where a message ends, and most lines after a gap start no message. The parser only
// has to count those.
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
      return starts_with_nocase(text, literal<"content-l">()) || starts_with_nocase(text, literal<"content-e">());
    case 't':
      return starts_with_nocase(text, literal<"transfer-">());
    case 'e':
      return starts_with_nocase(text, literal<"expect">());
    default:
      return text[0] == '\r' || text[0] == '\n';
  }
}

// The whole lines before the first at which matters(rest of the text) holds. In each round, every member takes the line
// feeds in its share of the bytes and looks at what follows them.
template <class Matters>
BALEEN_HD Lines lines_before(Team team, Bytes text, const Matters& matters) {
  Lines lines;
  if (matters(text)) return lines;
  const u32 share = team.size == 1 ? text.size() : 24;
  for (u32 round = 0; round < text.size(); round += team.size * share) {
    Lines own{0, round + team.rank * share};
    const Bytes within = text.first(own.size + share);
    bool stops = false;
    for (u32 line_feed = 0; !stops && (line_feed = find_byte(within, '\n', own.size)) < within.size();) {
      own = {own.count + 1, line_feed + 1};
      stops = matters(text.from(own.size));
    }
    const u32 stopper = team.first_with(stops);
    if (team.rank > stopper) own.count = 0;
    if (const u32 finders = team.votes(own.count > 0))
      lines = {lines.count + team.sum(own.count), team.from_member(highest_bit(finders), own.size)};
    if (stopper < team.size) break;
  }
  return lines;
}

BALEEN_HD inline Lines leading_plain_headers(Team team, Bytes text) {
  return lines_before(team, text, [](Bytes rest) { return may_frame_message(rest); });
}

BALEEN_HD BALEEN_OUTLINE inline Lines leading_stray_lines(Team team, Bytes text, bool to_server) {
  return lines_before(team, text, [=](Bytes rest) { return probe(rest, to_server) != Probe::no; });
}

}  // namespace baleen::http
