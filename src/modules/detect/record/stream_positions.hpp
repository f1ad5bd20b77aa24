#pragma once

#include "modules/detect/event.hpp"

namespace baleen {

BALEEN_HD inline u64 position_in(const Stream& stream, const u8* byte) { return stream.begin + (byte - stream.data); }

// How far the two streams of a key have come. Steps are looked at from the last one back, so few are read.
struct StreamPositions {
  u64 released[2] = {};
  // The packet with which the latest sender first acknowledged as much as it has now.
  Stamp acknowledgement;
  u64 acknowledged = 0;
  u8 acknowledger = 0;

  BALEEN_HD void pass(Span<const Step> steps, bool with_acknowledgement) {
    u32 sides_seen = 0;
    const Step* earliest = nullptr;
    bool goes_back = with_acknowledgement;
    for (u32 i = steps.size(); i-- > 0 && (goes_back || sides_seen != 3);) {
      const Step& step = steps[i];
      if (!step.has_session && step.is_tcp()) break;
      if (!step.has_session) continue;
      if ((sides_seen >> step.side & 1) == 0) released[step.side] = step.released;
      sides_seen |= 1U << step.side;
      if (!goes_back || step.packet == nullptr) continue;
      goes_back =
          earliest == nullptr || (step.side == earliest->side && step.peer_acknowledged == earliest->peer_acknowledged);
      if (goes_back) earliest = &step;
    }
    if (earliest == nullptr) return;
    if (goes_back && earliest->side == acknowledger && earliest->peer_acknowledged == acknowledged) return;
    acknowledgement = Stamp::of(*earliest);
    acknowledged = earliest->peer_acknowledged;
    acknowledger = earliest->side;
  }

  // Suricata logs a message with the packet that acknowledges it, while it is released only by the sender's next.
  BALEEN_HD Stamp stamp_for(const Step& step, u64 message_end) const {
    const bool is_covered =
        acknowledger != step.side && acknowledged >= message_end && message_end > released[step.side];
    return is_covered ? acknowledgement : Stamp::of(step);
  }
};

}  // namespace baleen
