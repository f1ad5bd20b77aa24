#pragma once

#include "exec/parallel.hpp"

namespace baleen {

// A team copies about a KiB in a microsecond, so one long copy would set the time of its whole stage. As far as there
// is room, the whole pieces of such a copy are listed instead, and FinishCopies shares them among many teams.
struct Copier {
  static constexpr u32 piece_size = 4 * kib;

  struct Piece {
    u8* target;
    const u8* source;
  };

  List<Piece> put_off;

  BALEEN_HD void copy(Team team, u8* target, Bytes source) const {
    u32 listed = 0;
    if (const u32 pieces = source.size() / piece_size; pieces > 1 && !put_off.room.empty()) {
      const u64 first = team.from_leader(team.leads() ? fetch_add(put_off.count, pieces) : 0);
      const Span<Piece> places = put_off.room.slice(static_cast<u32>(lesser<u64>(first, max_u32)), pieces);
      for (u32 i = team.rank; i < places.size(); i += team.size)
        places[i] = {target + i * piece_size, source.data() + i * piece_size};
      listed = places.size() * piece_size;
    }
    team.copy(target + listed, source.from(listed));
  }
};

// It reads the list's length itself, which spares the host a wait.
struct FinishCopies {
  static constexpr const char* name = "copy long runs";
  Copier copier;

  BALEEN_HD u32 teams() const { return lesser(copier.put_off.room.size(), 4 * kib); }

  BALEEN_HD void operator()(u32 item, Team team) const {
    const List<Copier::Piece>& pieces = copier.put_off;
    const auto count = static_cast<u32>(lesser<u64>(*pieces.count, pieces.room.size()));
    for (u32 i = item; i < count; i += teams())
      team.copy(pieces.room[i].target, {pieces.room[i].source, Copier::piece_size});
  }
};

}  // namespace baleen
