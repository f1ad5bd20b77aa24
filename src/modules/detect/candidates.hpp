#pragma once

#include "modules/detect/unit.hpp"
#include "rules/keywords/instruction_sets.hpp"
#include "rules/rule_image.hpp"

namespace baleen {

// A fast pattern that a unit holds. It may come many times.
struct alignas(8) PatternHit {
  u32 literal;
  u32 unit;

  BALEEN_HD bool operator==(const PatternHit& other) const { return literal == other.literal && unit == other.unit; }
};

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
    if (!rule.protocols.empty() && !rule.protocols.has(unit.protocol)) return false;
    if (ends.ip_version == 0 && !rule.without_ip) return false;
    if (!admits_protocol(rule.ip_protocol, ends.protocol)) return false;
    if (!admits_ends(rule.source, rule.destination, ends) &&
        !(rule.bidirectional && admits_ends(rule.destination, rule.source, ends))) {
      return false;
    }
    if ((rule.directions != direction::both || rule.needs_flow) && !unit.step->has_flow()) return false;
    const StepMatch subject{rules.image, *unit.step, ends, unit.to_server};
    for (const Instruction test : rules.image[rule.step_tests]) {
      if (!StepInstructions::run<bool>(rules.image, test, subject)) return false;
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

}  // namespace baleen
