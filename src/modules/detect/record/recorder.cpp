#include "modules/detect/record/recorder.hpp"

#include <bit>

namespace baleen {

u64 Recorder::bytes_per_flow(const RecordSettings& settings) {
  return (settings.walks_flows() ? sizeof(RecordedFlow) : 0) + (settings.needs_traits() ? sizeof(FlowTraits) : 0);
}

Recorder::Recorder(Backend backend, u32 flow_capacity, const RecordSettings& settings, const HttpSettings& limits)
    : settings_{settings},
      limits_{limits},
      flows_{backend, settings.walks_flows() ? flow_capacity : 0},
      traits_{backend, settings.needs_traits() ? flow_capacity : 0} {}

void Recorder::list_visits(Workspace& work, Units units, Span<const u64> matches) {
  visits_ = {};
  if (!walks(units)) return;
  const Span<u8> matched = work.allocate_zeroed<u8>(units.size());
  work.for_each(matches.size(), MarkMatchedUnits{matches, matched});
  visits_ = {static_cast<u32>(std::bit_width(units.size())), {}, matched};
  unsorted_visits_ = work.open_list<u64>(units.size());
  work.for_each(units.size(), ListVisits{settings_, units, visits_, unsorted_visits_});
}

void Recorder::inspect(Workspace& work, const RuleImage& rules, Units units, Span<const ParsedFlow> parsed,
                       Span<const u64> matches, SetValues set_values) {
  set_values_ = set_values;
  updated_ = {};
  drafts_ = {};
  if (walks(units)) walk_flows(work, units, parsed);
  if (!settings_.has_details() || (matches.empty() && drafts_.empty())) return;
  const MeasureDetails measure{
      {settings_, rules, units, visits_, set_values_}, matches, drafts_, work.allocate_zeroed<u64>(1).data()};
  work.for_each(matches.size() + drafts_.size(), measure);
  const u64 room = work.read(measure.total);
  if (room >= max_u32) throw WorkspaceFull{};
  records_ = work.allocate<Event>(drafts_.size());
  bytes_ = work.open_list<u8>(static_cast<u32>(room));
}

void Recorder::walk_flows(Workspace& work, Units units, Span<const ParsedFlow> parsed) {
  const FlowBatch flows = units.flows;
  visits_.labels = work.sort(work.close(unsorted_visits_), 0, visits_.unit_bits + std::bit_width(flows.size()));
  visits_.details = work.allocate<Details>(visits_.labels.size());
  const bool with_traits = settings_.needs_traits();
  const Span<FlowTraits> run_traits = work.allocate<FlowTraits>(with_traits ? flows.steady_runs.size() : 0);
  work.for_each(run_traits.size(), FindRunTraits{flows.steady_runs, settings_.ethernet, run_traits});
  updated_ = {work.allocate<RecordedFlow>(flows.size()), work.allocate<FlowTraits>(with_traits ? flows.size() : 0)};
  // Each of the two costs a wait for the device, which alerts alone are spared.
  const Heap heap = with_traits ? work.open_heap() : Heap{};
  const List<DraftRecord> drafts = settings_.makes_records() ? work.open_list<DraftRecord>() : List<DraftRecord>{};
  work.for_each(flows.size(), RecordFlows{settings_, limits_, units, parsed, visits_, run_traits, lasting(), updated_,
                                          heap, drafts, work.tally()});
  if (with_traits) work.close(heap);
  if (settings_.makes_records()) drafts_ = work.close(drafts);
}

void Recorder::commit(Workspace& work, const CommitMatches& committed, Span<Event> matches,
                      std::vector<EventParcel>& parcels) {
  const Units units = committed.units;
  work.for_each(updated_.flows.size(), CommitRecording{settings_, units.flows, updated_, lasting()});
  if (matches.empty() && drafts_.empty()) return;
  EventParcel& parcel = parcels.emplace_back();
  if (settings_.has_details()) {
    work.for_each(
        matches.size() + drafts_.size(),
        PackDetails{
            committed, {settings_, committed.rules, units, visits_, set_values_}, matches, drafts_, records_, bytes_});
    work.download(work.close(bytes_), parcel.details);
  }
  reserve_pages(parcel.events, size_t{matches.size()} + drafts_.size());
  for (const Span<Event> events : {matches, records_}) {
    if (!events.empty()) work.download(events, parcel.events);
  }
}

}  // namespace baleen
