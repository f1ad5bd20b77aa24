#include "modules/detect/drop_collector.hpp"

namespace baleen {

void DropCollector::inspect(Workspace& work, const Prevention& prevention, FlowBatch flows, Span<const FlowMarks> marks,
                            u32 matches) {
  list_ = {};
  if (!prevention.is_on || flows.packet_count == 0) return;
  list_ = work.open_list<DropCandidate>(2 * flows.packet_count + matches);
  events_ = work.allocate<Event>(lesser(flows.packet_count, 8 * kib));
  details_ = work.allocate<u8>(events_.size() * PackDropCandidates::details_size);
  work.for_each(flows.size(), ListDropCandidates{prevention, flows, marks, list_});
}

void DropCollector::commit(Workspace& work, FlowBatch flows, Span<const ParsedFlow> parsed,
                           std::vector<EventParcel>& parcels) const {
  if (list_.room.empty()) return;
  for (Span<const DropCandidate> rest = work.close(list_); !rest.empty(); rest = rest.from(events_.size())) {
    const u32 count = lesser(rest.size(), events_.size());
    work.for_each(count, PackDropCandidates{flows, parsed, rest, events_, details_});
    EventParcel& parcel = parcels.emplace_back();
    work.download(events_.first(count), parcel.events);
    work.download(details_.first(count * PackDropCandidates::details_size), parcel.details);
  }
}

}  // namespace baleen
