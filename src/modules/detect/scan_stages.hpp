#pragma once

#include "exec/stage.hpp"
#include "modules/detect/candidates.hpp"

namespace baleen {

// A tile's label has its set of literals above its index, and above both a bit that puts short tiles last.
struct LabelTiles {
  static constexpr const char* name = "scan: label";
  Span<const ScanTile> tiles;
  u32 set_bits;
  Span<u64> labels;

  BALEEN_HD void operator()(u32 i) const {
    const ScanTile& tile = tiles[i];
    const bool is_long = tile.to - tile.from >= ScanTile::shortest_for_team;
    labels[i] = u64{(is_long ? 0 : 1U << set_bits) | tile.set} << 32 | i;
  }
};

struct TileScanner {
  RuleImage rules;
  Span<const ScanTile> tiles;
  List<PatternHit> hits;

  BALEEN_HD const LiteralSet& literals(u32 set) const {
    return rules.image[rules.views][set / View::variants].literals[set % View::variants];
  }

  // `filters` is a copy of those of the tile's set, or null.
  BALEEN_HD void scan(const ScanTile& tile, const u32* filters, Team team) const {
    const Image image = rules.image;
    const LiteralSet set = literals(tile.set);
    if (filters == nullptr) filters = image[set.filters].data();
    // A literal that occurs again adds nothing, and some occur every few bytes.
    u32 seen[4] = {max_u32, max_u32, max_u32, max_u32};
    set.scan(image, filters, {tile.text->bytes(), tile.text->origin}, tile.from, tile.to, team, [&](u32 literal) {
      if (seen[0] == literal || seen[1] == literal || seen[2] == literal || seen[3] == literal) return;
      for (u32 i = 3; i > 0; --i) seen[i] = seen[i - 1];
      seen[0] = literal;
      hits.push({literal, tile.unit});
    });
  }
};

struct ScanShortTiles {
  static constexpr const char* name = "scan: short";
  static constexpr bool diverges = true;
  TileScanner scanner;
  Span<const u64> labels;

  BALEEN_HD void operator()(u32 i) const { scanner.scan(scanner.tiles[static_cast<u32>(labels[i])], nullptr, {}); }
};

// A team for each tile. Random reads of a filter are several times as fast from a crew's memory as from the cache, and
// sorting gives nearly all the tiles of a crew the same filter.
struct ScanLongTiles {
  static constexpr const char* name = "scan: long";
  TileScanner scanner;
  Span<const u64> labels;
  u32 tiles_per_crew;

  BALEEN_HD void operator()(u32 item, Crew crew) const {
    const Span<const u64> own = labels.slice(item * tiles_per_crew, tiles_per_crew);
    const auto usual_set = static_cast<u32>(own[own.size() / 2] >> 32);
    const u32* filters = crew.share(scanner.rules.image[scanner.literals(usual_set).filters]);
    for (u32 i = crew.team_rank; i < own.size(); i += crew.team_count) {
      const ScanTile tile = scanner.tiles[static_cast<u32>(own[i])];
      scanner.scan(tile, tile.set == usual_set ? filters : nullptr, crew.team);
      crew.team.meet();
    }
  }
};

// A team for each tile, where they are too few to repay sorting.
struct ScanFewTiles {
  static constexpr const char* name = "scan: few";
  TileScanner scanner;

  BALEEN_HD void operator()(u32 i, Team team) const { scanner.scan(scanner.tiles[i], nullptr, team); }
};

// Apart from the scan, where one thread's hit would hold up its whole team.
struct OfferHits {
  static constexpr const char* name = "scan: rules of hits";
  Candidates candidates;
  Span<const PatternHit> hits;

  BALEEN_HD void operator()(u32 i) const {
    if (i > 0 && hits[i] == hits[i - 1]) return;
    const Image image = candidates.rules.image;
    candidates.offer(image[image[candidates.rules.rules_of_literal][hits[i].literal]], hits[i].unit);
  }
};

struct OfferUnfiltered {
  static constexpr const char* name = "scan: rules without a pattern";
  Candidates candidates;

  void warm(u32 index) const { candidates.units.warm(index); }

  BALEEN_HD void operator()(u32 index) const {
    const RuleImage& rules = candidates.rules;
    const Unit& unit = candidates.units[index];
    if (unit.kind == Unit::Kind::unused) return;
    if (unit.kind == Unit::Kind::message) return candidates.offer(rules.image[rules.on_messages], index);
    offer(rules.on_packets, index);
    // Without a flow the count stays 0, and every packet is a first one.
    const Step& step = *unit.step;
    if (unit.kind == Unit::Kind::packet && step.totals.packets[step.side] <= 1) offer(rules.on_first_packets, index);
  }

  BALEEN_HD void offer(const UnfilteredRules& unfiltered, u32 index) const {
    const Image image = candidates.rules.image;
    candidates.offer(image[unfiltered.listed], index);
    const Endpoints ends = candidates.units.ends(candidates.units[index]);
    const auto offer_found = [&](const RuleIndex& by_value, u64 value) {
      const Span<const u32> found = by_value.find(image, static_cast<u32>(value));
      if (!found.empty()) candidates.offer(found, index);
    };
    if (ends.ip_version == 4) {
      offer_found(unfiltered.by_address[0], ends.source.low);
      offer_found(unfiltered.by_address[1], ends.destination.low);
    }
    if (ends.has_ports) {
      offer_found(unfiltered.by_port[0], ends.source_port);
      offer_found(unfiltered.by_port[1], ends.destination_port);
    }
  }
};

}  // namespace baleen
