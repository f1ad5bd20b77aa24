#pragma once

#include "modules/detect/drop_stages.hpp"
#include "modules/detect/record/event_parcel.hpp"

namespace baleen {

// The part of an inline lane that sends the host an event for each packet that may have to be dropped.
class DropCollector {
 public:
  // These two follow the contract of a ModuleLane. Between them, the commit of the matches adds to the list.
  void inspect(Workspace& work, const Prevention& prevention, FlowBatch flows, Span<const FlowMarks> marks,
               u32 matches);
  void commit(Workspace& work, FlowBatch flows, Span<const ParsedFlow> parsed, std::vector<EventParcel>& parcels) const;

  List<DropCandidate> list() const { return list_; }

 private:
  List<DropCandidate> list_;
  // Room for some at a time, since most slices have none.
  Span<Event> events_;
  Span<u8> details_;
};

}  // namespace baleen
