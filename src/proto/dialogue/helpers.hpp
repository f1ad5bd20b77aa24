#pragma once

#include "proto/dialogue/lines.hpp"

namespace baleen {

// A dialogue is run by the leader of a team. The other members wait until it has a long search to share out.
class Helpers {
 public:
  BALEEN_HD explicit Helpers(Team team) : team_{team} {}

  // For the others. It returns when the leader dismisses them, which it has to.
  BALEEN_HD void serve() const {
    while (search_together(team_, {}, 0) != dismissed) {
    }
  }

  BALEEN_HD void dismiss() const {
    if (team_.size > 1) search_together(team_, {}, 0);
  }

  BALEEN_HD u32 find_line_feed_before(Bytes text, u8 first) const {
    if (team_.size == 1 || text.size() < 2 * share) return baleen::find_line_feed_before(text, first);
    return search_together(team_, text, first);
  }

 private:
  static constexpr u32 dismissed = max_u32;
  static constexpr u32 share = 120;  // with the byte after it, two steps of a search wherever it lies

  // Only the leader's arguments count.
  BALEEN_HD BALEEN_OUTLINE static u32 search_together(Team team, Bytes text, u32 first) {
    team.meet();
    text = {team.once([&] { return text.data(); }), team.from_member(0, text.size())};
    first = team.from_member(0, first);
    if (text.empty()) return dismissed;
    const u32 found = team.find_first(0, text.size(), share, [&](u32 begin, u32 end) {
      const Bytes part = text.first(end + 1).from(begin);
      const u32 at = baleen::find_line_feed_before(part, static_cast<u8>(first));
      return at < part.size() ? begin + at : max_u32;
    });
    return lesser(found, text.size());
  }

  Team team_;
};

}  // namespace baleen
