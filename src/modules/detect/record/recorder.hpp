#pragma once

#include "modules/detect/record/event_parcel.hpp"
#include "modules/detect/record/pack_stages.hpp"

namespace baleen {

// The part of a lane that feeds the logs. It makes the records of flows and transactions, and brings them and the
// matches to the host, with the bytes that each needs. What the settings leave out costs nothing.
class Recorder {
 public:
  static u64 bytes_per_flow(const RecordSettings& settings);

  Recorder(Backend backend, u32 flow_capacity, const RecordSettings& settings, const HttpSettings& limits);

  // Only what rules decide may differ from the first settings, since the memory stays.
  void use(const RecordSettings& settings, const HttpSettings& limits) {
    settings_ = settings;
    limits_ = limits;
  }

  // It goes before `inspect`, which can then share a wait for the device with whatever comes between.
  void list_visits(Workspace& work, Units units, Span<const u64> matches);
  // These two follow the contract of a ModuleLane. The matches are sorted by unit.
  void inspect(Workspace& work, const RuleImage& rules, Units units, Span<const ParsedFlow> parsed,
               Span<const u64> matches, SetValues set_values);
  void commit(Workspace& work, const CommitMatches& committed, Span<Event> matches, std::vector<EventParcel>& parcels);

 private:
  bool walks(Units units) const {
    return settings_.walks_flows() && (units.flows.has_streams || settings_.visits_datagrams());
  }
  void walk_flows(Workspace& work, Units units, Span<const ParsedFlow> parsed);
  RecordState lasting() const { return {flows_.span(), traits_.span()}; }

  RecordSettings settings_;
  HttpSettings limits_;
  Buffer<RecordedFlow> flows_;
  Buffer<FlowTraits> traits_;

  // From the last inspection, in the workspace.
  Visits visits_;
  List<u64> unsorted_visits_;
  SetValues set_values_;
  RecordState updated_;
  Span<const DraftRecord> drafts_;
  Span<Event> records_;
  List<u8> bytes_;
};

}  // namespace baleen
