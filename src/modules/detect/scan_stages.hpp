#pragma once

#include "modules/detect/extract_stage.hpp"
#include "rules/keywords/instruction_sets.hpp"

namespace baleen {

// Collects the pairs of a rule and a unit that pass every test which needs no buffer. A pair may come many times.
struct Candidates {
  RuleImage rules;
  Units units;
  u32 unit_bits;
  List<u64> list;  // the rule above the unit, so that sorting gives a warp one program to run

  BALEEN_HD BALEEN_OUTLINE void offer(Span<const u32> indices, u32 unit_index) const {
    const Unit& unit = units[unit_index];
    const Endpoints ends = units.ends(unit);
    for (const u32 index : indices) {
      if (admits(rules.image[rules.rules][index], unit, ends)) list.push(u64{index} << unit_bits | unit_index);
    }
  }

 private:
  BALEEN_HD bool admits(const Rule& rule, const Unit& unit, const Endpoints& ends) const {
    if (unit.kind == Unit::Kind::message ? (rule.milestones & unit.message.milestones) == 0 : rule.milestones != 0)
      return false;
    if (unit.kind == Unit::Kind::chunk && (!rule.on_stream || rule.clauses.empty())) return false;
    if ((rule.directions & (unit.to_server ? direction::to_server : direction::to_client)) == 0) return false;
    if (rule.app_protocol != AppProtocol::unknown && rule.app_protocol != unit.protocol) return false;
    if (!admits_protocol(rule.ip_protocol, ends.protocol)) return false;
    if (!admits_ends(rule.source, rule.destination, ends) &&
        !(rule.bidirectional && admits_ends(rule.destination, rule.source, ends))) {
      return false;
    }
    if ((rule.directions != direction::both || !rule.flowbits.empty()) && !units.has_flow(unit)) return false;
    for (const Instruction test : rules.image[rule.step_tests]) {
      if (!StepInstructions::run<bool>(rules.image, test, *unit.step)) return false;
    }
    return true;
  }

  BALEEN_HD static bool admits_protocol(u16 wanted, u8 protocol) {
    if (wanted == Rule::any_icmp) return protocol == ip_protocol::icmp || protocol == ip_protocol::icmpv6;
    return wanted == Rule::any_protocol || wanted == protocol;
  }

  BALEEN_HD bool admits_ends(const EndFilter& sender, const EndFilter& receiver, const Endpoints& ends) const {
    const Image image = rules.image;
    return receiver.admits_port(image, ends, ends.destination_port) &&
           sender.admits_port(image, ends, ends.source_port) && sender.admits_address(image, ends, ends.source) &&
           receiver.admits_address(image, ends, ends.destination);
  }
};

struct ScanTiles {
  static constexpr const char* name = "scan";
  Candidates candidates;
  Span<const ScanTile> tiles;
  u32 tile_size;

  BALEEN_HD void operator()(u32 index) const {
    const RuleImage& rules = candidates.rules;
    const ScanTile tile = tiles[index];
    const Text& text = *tile.text;
    const Unit& unit = candidates.units[tile.unit];
    const LiteralSet literals =
        rules.image[rules.views][text.view].literals[View::variant(unit.to_server, candidates.units.is_tcp(unit))];
    // A literal that occurs again adds nothing, and some occur every few bytes.
    constexpr u32 remembered = 16;
    u32 seen[remembered] = {};
    literals.scan(rules.image, {text.bytes(), text.origin}, tile.from, tile.from + tile_size, [&](u32 literal) {
      if (seen[literal % remembered] == literal + 1) return;
      seen[literal % remembered] = literal + 1;
      candidates.offer(rules.image[rules.image[rules.rules_of_literal][literal]], tile.unit);
    });
  }
};

struct OfferUnfiltered {
  static constexpr const char* name = "scan: rules without a pattern";
  Candidates candidates;

  BALEEN_HD void operator()(u32 index) const {
    const RuleImage& rules = candidates.rules;
    const Unit& unit = candidates.units[index];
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
    if (ends.ip_version != 4) return;
    for (const Span<const u32> found :
         {unfiltered.by_source.find(image, static_cast<u32>(ends.source.low)),
          unfiltered.by_destination.find(image, static_cast<u32>(ends.destination.low))}) {
      if (!found.empty()) candidates.offer(found, index);
    }
  }
};

}  // namespace baleen
