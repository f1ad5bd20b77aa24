#pragma once

#include "base/json_writer.hpp"
#include "capture/timeline.hpp"
#include "modules/detect/log_entry.hpp"
#include "modules/detect/record/details.hpp"
#include "modules/log_text.hpp"
#include "output/output_settings.hpp"
#include "output/rule_facts.hpp"

namespace baleen::eve {

void put_addresses(JsonWriter& out, const Endpoints& ends);

// An entry on its way to becoming lines of eve.json. Here are the members that records of all types share.
struct Record {
  const EveSettings& settings;
  const RuleFacts& rules;
  const LogEntry& entry;
  const Event& event;
  Details details;
  JsonWriter& out;
  const CaptureTimeline* timeline = nullptr;

  // Opens the line.
  void begin(std::string_view type) const { put_header(type, false); }
  // The same, with source and destination the other way round.
  void begin_reversed(std::string_view type) const { put_header(type, true); }
  void end() const;

  // That of its packet, or at a flow's end that of the flow's first. Null on a live link.
  const CaptureStart* capture() const;
  u64 packet_count() const;
  void put_link_address(u64 address) const;
  void put_app_protocol() const;
  void put_verdict() const;
  // The members that an alert's `flow` and a flow's have in common.
  void put_totals() const;

 private:
  void put_header(std::string_view type, bool reversed) const;
  void put_flowbits() const;
  void put_flowints(Span<const u32> words) const;
  void put_flowvars() const;
  void put_ethernet(bool reversed) const;
};

}  // namespace baleen::eve
