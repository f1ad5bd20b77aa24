#pragma once

#include "flow/copier.hpp"
#include "proto/dialogue/helpers.hpp"

namespace baleen::test {

// An item copies as many bytes as its number says, between places that it also chooses, alone or as a team.
struct CopyEveryWay {
  static constexpr const char* name = "test: copy";
  static constexpr u32 ways = 8 * 8 * 2;
  static constexpr u32 room = 2 * kib;
  Bytes source;
  Span<const u32> sizes;
  u8* targets;

  BALEEN_HD static u32 from(u32 item) { return item % 8; }
  BALEEN_HD static u32 to(u32 item) { return item * room + item / 8 % 8; }

  BALEEN_HD void operator()(u32 item, Team team) const {
    const bool is_alone = item / 64 % 2 == 0;
    if (is_alone && !team.leads()) return;
    (is_alone ? Team{} : team).copy(targets + to(item), source.slice(from(item), sizes[item / ways]));
  }
};

// An item copies the source from its own number on, to a place of its own.
struct CopyLongRuns {
  static constexpr const char* name = "test: copy long runs";
  Copier copier;
  Bytes source;
  u8* targets;

  BALEEN_HD void operator()(u32 item, Team team) const {
    copier.copy(team, targets + item * source.size(), source.from(item));
  }
};

// An item searches the text from its own number on.
struct SearchWithHelpers {
  static constexpr const char* name = "test: search";
  Bytes text;
  Span<u32> found;

  BALEEN_HD void operator()(u32 item, Team team) const {
    const Helpers helpers{team};
    if (!team.leads()) return helpers.serve();
    found[item] = helpers.find_line_feed_before(text.from(item), '.');
    helpers.dismiss();
  }
};

}  // namespace baleen::test
