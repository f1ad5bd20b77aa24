#pragma once

#include "base/search.hpp"
#include "modules/chain/passage.hpp"

// A label is an item's group above its index.
namespace baleen::chain {

// Numbers the groups by choice of module, class key, layer and length, in that order.
struct GroupNumbering {
  static constexpr u32 layers = 8;
  static constexpr u32 longest = 2047;

  u32 choices;
  u32 classes;
  u32 length_shift;

  BALEEN_HD u32 lengths() const { return (longest >> length_shift) + 1; }
  BALEEN_HD u32 per_choice() const { return classes * layers * lengths(); }
  // Those that go to no module here come last.
  BALEEN_HD u32 count() const { return choices * per_choice() + 1; }
  BALEEN_HD u64 label(u32 choice, const Passage& passage, u32 length, u32 index) const {
    const u32 kind =
        (choice * classes + passage.class_key % classes) * layers + static_cast<u32>(passage.packet->layer);
    return u64{kind * lengths() + (lesser(length, longest) >> length_shift)} << 32 | index;
  }
  BALEEN_HD u64 idle_label(u32 index) const { return u64{count() - 1} << 32 | index; }
};

struct LabelFrames {
  static constexpr const char* name = "chain: label";
  GroupNumbering numbering;
  Seat seat;
  Span<const Passage> passages;
  Span<u64> labels;

  BALEEN_HD void operator()(u32 i) const {
    const Passage& passage = passages[i];
    labels[i] = passage.position == Passage::gone
                    ? numbering.idle_label(i)
                    : numbering.label(seat.choice_of(passage), passage, passage.packet->frame_size, i);
  }
};

// A flow goes by its first packet, and by how many it has.
struct LabelFlows {
  static constexpr const char* name = "chain: label";
  static constexpr u32 length_per_step = 64;
  GroupNumbering numbering;
  RoutedFlows routed;
  Span<const Passage> passages;
  Span<u64> labels;

  BALEEN_HD void operator()(u32 i) const {
    const Span<const u32> own = routed.passages_of(i);
    labels[i] = own.empty() || own[0] == RoutedFlows::no_passage
                    ? numbering.idle_label(i)
                    : numbering.label(0, passages[own[0]], lesser(own.size(), kib) * length_per_step, i);
  }
};

struct CountBins {
  static constexpr const char* name = "chain: bins";
  Span<const u64> labels;
  Span<u32> sizes;
  Span<u32> ranks;

  BALEEN_HD void operator()(u32 i) const { ranks[i] = fetch_increment(&sizes[labels[i] >> 32]); }
};

struct FillBins {
  static constexpr const char* name = "chain: bins";
  Span<const u64> labels;
  Span<const u32> ends;
  Span<const u32> ranks;
  Span<u64> binned;

  BALEEN_HD void operator()(u32 i) const {
    const auto bin = static_cast<u32>(labels[i] >> 32);
    binned[(bin == 0 ? 0 : ends[bin - 1]) + ranks[i]] = labels[i];
  }
};

struct FindChoiceEnds {
  static constexpr const char* name = "chain: label";
  Span<const u64> labels;
  u32 per_choice;
  Span<u32> ends;

  BALEEN_HD void operator()(u32 choice) const {
    ends[choice] = partition_point(labels, [&](u64 label) { return (label >> 32) / per_choice <= choice; });
  }
};

}  // namespace baleen::chain
