#pragma once

#include "baleen/module.hpp"
#include "baleen/patterns.hpp"

namespace baleen::classify {

// Names each flow's application as l7-filter does: after each packet, by the first pattern that matches the start of
// what both sides have sent. A packet's class key is that pattern's place in the list, from 1, or 0 while there is
// none.
class Classifier {
 public:
  static constexpr const char* name = "classify";
  static constexpr u32 stream_depth = 2 * kib;
  static constexpr u32 unknown = 0;

  struct Flow {
    PatternState state{};
    u32 scanned = 0;
    u32 application = unknown;
  };

  struct Event {
    u32 application;
  };

  explicit Classifier(Setup& setup);

  BALEEN_HD static bool is_settled(const Flow& flow) {
    return flow.application != unknown || flow.scanned == stream_depth;
  }

  BALEEN_HD u32 on_ip(PacketVisit& /*packet*/, Flow& flow) const { return flow.application; }
  BALEEN_HD u32 on_udp(PacketVisit& packet, Flow& flow) const { return scan(packet, packet.payload(), flow); }
  BALEEN_HD u32 on_stream(StreamChunk& chunk, Flow& flow) const { return scan(chunk, chunk.bytes(), flow); }

  BALEEN_HD void on_flow_end(Visit& end, Flow& flow) const {
    if (flow.application == unknown) announce(end, unknown);
  }

  void report(const Event& event, EventRecord& record) const;

 private:
  BALEEN_HD u32 scan(Visit& visit, Bytes bytes, Flow& flow) const {
    bytes = bytes.first(stream_depth - flow.scanned);
    if (flow.application != unknown || bytes.empty()) return flow.application;
    flow.scanned += bytes.size();
    const u32 pattern = patterns_.first_match(flow.state, bytes);
    if (pattern != no_pattern) announce(visit, flow.application = pattern + 1);
    return flow.application;
  }

  BALEEN_HD void announce(Visit& visit, u32 application) const {
    visit.emit(Event{application});
    visit.count(flows_[application]);
  }

  PatternSet patterns_;
  Span<const ModuleCounter> flows_;
  const std::vector<std::string>* names_;
};

}  // namespace baleen::classify
