#pragma once

#include "capture/file_format.hpp"
#include "exec/stage.hpp"

// Finds the records of a piece of file in parallel. Each tile guesses its first record and walks on from there.
// A guess counts only if the walk of the tile before ends on it; the other tiles are walked again, in order.
namespace baleen {

struct IndexTile {
  u32 entry = 0;
  u32 exit = 0;                            // where the walk left the tile, or where it stopped
  Block::Kind stop = Block::Kind::packet;  // packet: it did not stop
  BALEEN_FILL_TO(u32);
};

struct TileWalk {
  u32 tile = 0;
  IndexTile so_far;
  u32 count = 0;
};

// Where indexing ended, and on what. `packet` means at the end of the bytes, or with the record table full.
struct IndexEnd {
  u32 tiles = 0;
  u32 offset = 0;
  Block::Kind stop = Block::Kind::packet;
};

struct Tiling {
  Bytes bytes;
  FileFormat format;
  u32 tile_size = 0;
  Span<IndexTile> tiles;
  Span<u32> counts;

  BALEEN_HD u32 end_of(u32 tile) const {
    return static_cast<u32>(lesser<u64>(u64{tile + 1} * tile_size, bytes.size()));
  }

  BALEEN_HD Block read_at(u32 offset) const {
    const Block block = format.read(bytes.from(offset));
#ifndef __CUDA_ARCH__
    __builtin_prefetch(bytes.from(offset + block.size).data() + sizeof(u64));
#endif
    return block;
  }

  // False once the walk has ended, and is noted.
  BALEEN_HD bool step(TileWalk& walk) const {
    if (walk.so_far.exit < end_of(walk.tile)) {
      const Block block = read_at(walk.so_far.exit);
      walk.count += block.kind == Block::Kind::packet ? 1 : 0;
      walk.so_far.exit += block.size;
      if (block.size != 0) return true;
      walk.so_far.stop = block.kind;
    }
    tiles[walk.tile] = walk.so_far;
    counts[walk.tile] = walk.count;
    return false;
  }

  BALEEN_HD void walk(u32 tile, u32 entry) const {
    for (TileWalk state{tile, {entry, entry}}; step(state);) continue;
  }

  BALEEN_HD bool follows_on(u32 tile) const {
    return tiles[tile - 1].stop == Block::Kind::packet && tiles[tile - 1].exit == tiles[tile].entry;
  }
};

struct GuessTiles {
  static constexpr const char* name = "index: guess";
  Tiling tiling;

  BALEEN_HD void operator()(u32 tile, Team team) const {
    const u32 entry = guess_entry(tile, team);
    if (team.leads()) tiling.walk(tile, entry);
  }

  TileWalk begin(u32 tile) const {
    const u32 entry = guess_entry(tile, {});
    return {tile, {entry, entry}};
  }
  bool step(TileWalk& walk) const { return tiling.step(walk); }

  BALEEN_HD u32 guess_entry(u32 tile, Team team) const {
    const u32 end = tiling.end_of(tile);
    const u32 entry = tile == 0 ? 0 : team.find_first(tile * tiling.tile_size, end, 1, [&](u32 at, u32 to) {
      while (at < to && !tiling.format.plausible(tiling.bytes.from(at))) ++at;
      return at < to ? at : max_u32;
    });
    return lesser(entry, end);
  }
};

struct FindSeams {
  static constexpr const char* name = "index: check";
  Tiling tiling;
  Span<u32> broken;  // a bit for each tile

  BALEEN_HD void operator()(u32 tile) const {
    if (tile > 0 && !tiling.follows_on(tile)) fetch_or(&broken[tile / 32], 1U << tile % 32);
  }
};

// Records of one size can look like others when read a byte off, so many tiles may guess wrong. Those that come after
// a sound one are walked again all at once.
struct MendLoneSeams {
  static constexpr const char* name = "index: mend";
  Tiling tiling;
  Span<const u32> broken;

  BALEEN_HD void operator()(u32 tile) const {
    const auto is_broken = [&](u32 index) { return (broken[index / 32] >> index % 32) % 2 != 0; };
    if (is_broken(tile) && !is_broken(tile - 1) && tiling.tiles[tile - 1].stop == Block::Kind::packet)
      tiling.walk(tile, tiling.tiles[tile - 1].exit);
  }
};

// One item: this is the serial part, and it touches only the tiles that are still wrong.
struct MendSeams {
  static constexpr const char* name = "index: mend";
  Tiling tiling;
  Span<const u32> broken;
  IndexEnd* end;

  BALEEN_HD void operator()(u32 /*item*/) const {
    u32 tile = next_broken(1);
    while (tile < tiling.tiles.size() && tiling.tiles[tile - 1].stop == Block::Kind::packet) {
      if (tiling.follows_on(tile)) {
        tile = next_broken(tile + 1);
      } else {
        tiling.walk(tile, tiling.tiles[tile - 1].exit);
        ++tile;
      }
    }
    *end = {tile, tiling.tiles[tile - 1].exit, tiling.tiles[tile - 1].stop};
  }

  BALEEN_HD u32 next_broken(u32 tile) const {
    while (tile < tiling.tiles.size()) {
      const u32 bits = broken[tile / 32] >> tile % 32;
      if (bits % 2 != 0) break;
      tile = bits == 0 ? round_up(tile + 1, 32U) : tile + 1;
    }
    return lesser(tile, tiling.tiles.size());
  }
};

// The tiling's counts are running sums by now.
struct ListRecords {
  static constexpr const char* name = "index: list";
  static constexpr bool diverges = true;
  Tiling tiling;
  Span<Record> records;
  IndexEnd* end;

  struct Place {
    u32 tile;
    u32 offset;
    u32 index;
  };

  BALEEN_HD void operator()(u32 tile) const {
    for (Place place = begin(tile); step(place);) continue;
  }

  BALEEN_HD Place begin(u32 tile) const {
    return {tile, tiling.tiles[tile].entry, tile == 0 ? 0 : tiling.counts[tile - 1]};
  }

  BALEEN_HD bool step(Place& at) const {
    if (at.index >= tiling.counts[at.tile] || at.index > records.size()) return false;
    const Block block = tiling.read_at(at.offset);
    if (block.kind == Block::Kind::packet) {
      if (at.index == records.size()) *end = {at.tile, at.offset, Block::Kind::packet};
      if (at.index < records.size()) records[at.index] = block.record;
      ++at.index;
    }
    at.offset += block.size;
    return true;
  }
};

}  // namespace baleen
