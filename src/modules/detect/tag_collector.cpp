#include "modules/detect/tag_collector.hpp"

#include "modules/detect/tag_stages.hpp"

namespace baleen {

void TagCollector::inspect(Workspace& work, const RuleImage& rules, Units units, Span<const u64> matches,
                           Span<const FlowMarks> marks) {
  events_ = {};
  if (!rules.tags_hosts && (!rules.tags_sessions || (matches.empty() && !has_seen_tag_))) return;
  const Span<u64> tagging = work.allocate_zeroed<u64>(units.flows.size() + 1);
  if (!rules.tags_hosts) {
    work.for_each(matches.size(), MarkTaggingFlows{rules, units, matches, tagging});
    has_seen_tag_ = has_seen_tag_ || work.read(tagging.data() + units.flows.size()) != 0;
    if (!has_seen_tag_) return;
  }
  u64* total = work.allocate_zeroed<u64>(1).data();
  const List<u32> list = work.open_list<u32>(units.size());
  work.for_each(units.size(), ListTaggedPackets{units, rules.tags_hosts, tagging, marks, list, total});
  const Span<const u32> listed = work.close(list);
  if (listed.empty()) return;
  const u64 room = work.read(total);
  if (room >= max_u32) throw WorkspaceFull{};
  events_ = work.allocate<Event>(listed.size());
  const List<u8> bytes = work.open_list<u8>(static_cast<u32>(room));
  work.for_each(listed.size(), PackTaggedPackets{units, listed, events_, bytes});
  details_ = bytes.room;
}

void TagCollector::commit(Workspace& work, std::vector<EventParcel>& parcels) const {
  if (events_.empty()) return;
  EventParcel& parcel = parcels.emplace_back();
  work.download(events_, parcel.events);
  work.download(details_, parcel.details);
}

}  // namespace baleen
