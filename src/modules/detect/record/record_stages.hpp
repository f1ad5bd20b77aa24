#pragma once

#include "modules/detect/evaluation.hpp"
#include "modules/detect/parse_stages.hpp"
#include "modules/detect/record/recording_walk.hpp"

namespace baleen {

// The units that recording looks at, each as its flow's index above its own, with what an alert on it would say.
struct Visits {
  u32 unit_bits = 0;
  Span<const u64> labels;  // sorted
  Span<const u8> matched;  // by unit
  Span<Details> details;   // only of those that matched

  BALEEN_HD u64 label(u32 flow, u32 unit) const { return u64{flow} << unit_bits | unit; }
  BALEEN_HD u32 unit(u32 visit) const { return static_cast<u32>(labels[visit] & ((u64{1} << unit_bits) - 1)); }
  BALEEN_HD u32 first_from(u64 wanted) const {
    return partition_point(labels, [&](u64 label) { return label < wanted; });
  }
};

// Lasting state, or its successor for each flow of a slice. The traits are there only if the settings need them.
struct RecordState {
  Span<RecordedFlow> flows;
  Span<FlowTraits> traits;

  BALEEN_HD static bool covers(const RecordSettings& settings, const FlowWork& flow) {
    return flow.streams != nullptr || settings.visits_datagrams();
  }
};

struct MarkMatchedUnits {
  static constexpr const char* name = "record: mark";
  Span<const u64> matches;
  Span<u8> matched;

  // A unit's matches lie together.
  BALEEN_HD void operator()(u32 i) const {
    const u32 unit = Match::unpack(matches[i]).unit;
    if (i == 0 || Match::unpack(matches[i - 1]).unit != unit) matched[unit] = 1;
  }
};

struct ListVisits {
  static constexpr const char* name = "record: list";
  RecordSettings settings;
  Units units;
  Visits visits;
  List<u64> labels;

  BALEEN_HD void operator()(u32 index) const {
    const Unit& unit = units[index];
    if (unit.kind == Unit::Kind::unused) return;
    // A chunk stands at each gap and at each end of a session. The protocol of a flow that ends is that of its last
    // unit.
    const bool matters =
        (visits.matched[index] != 0 && (unit.kind != Unit::Kind::packet || settings.visits_matches())) ||
        (unit.kind != Unit::Kind::packet && (settings.makes_records() || !is_midway(unit))) ||
        (settings.flows && units.flows[unit.flow].first_end != nullptr) ||
        (settings.message_anomalies && unit.misrecognition != Anomaly::none) ||
        (settings.packet_anomalies && is_odd(unit, units.flows[unit.flow]));
    if (matters && RecordState::covers(settings, units.flows[unit.flow])) labels.push(visits.label(unit.flow, index));
  }

  // Pairing a request with its response takes only the head of the one and the end of the other. A dialogue
  // has paired its own.
  BALEEN_HD static bool is_midway(const Unit& unit) {
    if (unit.kind == Unit::Kind::message && is_dialogue(unit.protocol)) return true;
    const u8 pairing = unit.to_server ? milestone::opening | milestone::head : milestone::complete;
    return unit.kind == Unit::Kind::message && unit.protocol == AppProtocol::http &&
           (unit.message.milestones & pairing) == 0;
  }

  BALEEN_HD BALEEN_OUTLINE static bool is_odd(const Unit& unit, const FlowWork& flow) {
    return packet_anomalies(unit, flow).size() > 0;
  }
};

struct FindRunTraits {
  static constexpr const char* name = "record: sum up runs";
  static constexpr bool diverges = true;
  Span<const Span<const Step>> runs;
  bool with_addresses;
  Span<FlowTraits> traits;

  BALEEN_HD void operator()(u32 run) const {
    FlowTraits sum;
    for (const Step& step : runs[run]) sum.add(step, with_addresses);
    traits[run] = sum;
  }
};

struct RecordFlows {
  static constexpr const char* name = "record";
  static constexpr bool diverges = true;
  RecordSettings settings;
  HttpSettings limits;
  Units units;
  Span<const ParsedFlow> parsed;
  Visits visits;
  Span<const FlowTraits> run_traits;
  RecordState lasting;
  RecordState updated;
  Heap heap;
  List<DraftRecord> drafts;
  Tally tally;

  BALEEN_HD void operator()(u32 index) const {
    const FlowWork& flow = units.flows[index];
    if (!RecordState::covers(settings, flow)) return;
    RecordedFlow& state = updated.flows[index];
    state = flow.was_live ? lasting.flows[flow.flow] : RecordedFlow{};
    FlowTraits traits;
    if (flow.was_live && settings.needs_traits()) traits = lasting.traits[flow.flow];
    const RecordWriter out{settings, flow, index, state, traits, heap, drafts};
    const HttpRecording http{limits, out, state, tally};
    RecordingWalk walk{http, traits, {units.flows.steady_runs, run_traits}};
    const u32 end = visits.first_from(visits.label(index + 1, 0));
    for (u32 i = visits.first_from(visits.label(index, 0)); i < end; ++i) {
      if (i + 2 < end) prefetch(units[visits.unit(i + 2)]);
      if (i + 1 < end) prefetch(*units[visits.unit(i + 1)].step);
      const Details details = walk.add(units[visits.unit(i)]);
      if (visits.matched[visits.unit(i)] != 0) visits.details[i] = details;
    }
    walk.finish(parsed[index].identity.protocol, parsed[index].identity.to_server(0));
    if (settings.needs_traits()) updated.traits[index] = traits;
  }
};

struct CommitRecording {
  static constexpr const char* name = "record: commit";
  RecordSettings settings;
  FlowBatch flows;
  RecordState updated;
  RecordState lasting;

  BALEEN_HD void operator()(u32 index) const {
    const FlowId id = flows[index].flow;
    if (id == no_flow || !RecordState::covers(settings, flows[index])) return;
    lasting.flows[id] = updated.flows[index];
    if (settings.needs_traits()) lasting.traits[id] = updated.traits[index];
  }
};

}  // namespace baleen
