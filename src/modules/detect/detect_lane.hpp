#pragma once

#include "modules/detect/commit_stages.hpp"
#include "modules/detect/detect_settings.hpp"
#include "modules/detect/drop_collector.hpp"
#include "modules/detect/parsing_lane.hpp"
#include "modules/detect/record/recorder.hpp"
#include "modules/detect/rule_change.hpp"
#include "modules/detect/rule_cost.hpp"
#include "modules/detect/simd_scanner.hpp"
#include "modules/detect/tag_collector.hpp"
#include "modules/module.hpp"

namespace baleen {

// Its output is a std::vector<EventParcel>.
class DetectLane final : public ModuleLane {
 public:
  static u64 bytes_per_flow(const RuleImage& rules, const DetectSettings& settings);

  DetectLane(Backend backend, u32 flow_capacity, const PlacedRules& rules, const DetectSettings& settings,
             Span<RuleCost> costs, u32 index = 0);

  bool wants_tcp_audit() const override { return settings_.proto.events.of_tcp; }
  void inspect(Workspace& work, FlowBatch flows) override;
  void commit(Workspace& work, FlowBatch flows) override;
  std::any take_output() override { return std::exchange(parcels_, {}); }
  void revise(Executor& executor, const std::any& revision, u32 flow_limit) override;

  // Of the last inspection, in the back end's memory. The matches are by unit, and no flowbit has been tested for them.
  Units units() const { return units_; }
  Span<const u64> matches() const { return matches_; }

 private:
  struct Messages {
    Span<const u64> labels;   // sorted by kind
    Span<const u32> encoded;  // the units whose bodies have to be decoded
    bool need_joining;
  };
  struct Tiles {
    Span<const ScanTile> all;
    u32 long_count;
  };

  Messages find_messages(Workspace& work) const;
  Tiles extract(Workspace& work, const Messages& messages) const;
  Span<const u64> find_candidates(Workspace& work, Tiles tiles);
  Span<const PatternHit> scan_tiles(Workspace& work, Tiles listed) const;
  Span<const PatternHit> scan_with_simd(Workspace& work, Span<const ScanTile> tiles);
  Span<u64> evaluate(Workspace& work, Span<const u64> candidates) const;
  void order_matches(Workspace& work, Span<u64> matches);
  SetValues collect_set_values(Workspace& work) const;
  u32 unit_bits() const;

  u32 index_;  // among the lanes of a RuleChange
  RuleImage rules_;
  SimdScanner simd_scanner_;
  DetectSettings settings_;
  Span<RuleCost> costs_;
  ParsingLane parsing_;
  Buffer<FlowMarks> marks_;
  RuleState rule_state_;
  Recorder recorder_;
  TagCollector tags_;
  DropCollector drops_;
  std::vector<EventParcel> parcels_;

  // From the last inspection, in the workspace.
  Units units_;
  Span<const u64> matches_;
  Span<const u64> labels_;
  FlowbitHistory history_;
  List<Event> events_;
};

}  // namespace baleen
