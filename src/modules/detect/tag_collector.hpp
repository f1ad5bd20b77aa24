#pragma once

#include "modules/detect/commit_stages.hpp"
#include "modules/detect/record/event_parcel.hpp"

namespace baleen {

// The part of a lane that brings packets which may be tagged to the host. Unless a rule tags hosts, it looks at no
// packet until one that tags a session has matched.
class TagCollector {
 public:
  // These two follow the contract of a ModuleLane.
  void inspect(Workspace& work, const RuleImage& rules, Units units, Span<const u64> matches,
               Span<const FlowMarks> marks);
  void commit(Workspace& work, std::vector<EventParcel>& parcels) const;

 private:
  bool has_seen_tag_ = false;

  // From the last inspection, in the workspace.
  Span<Event> events_;
  Span<u8> details_;
};

}  // namespace baleen
