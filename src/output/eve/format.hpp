#pragma once

#include <span>

#include "modules/detect/record/record_settings.hpp"
#include "output/eve/alert.hpp"
#include "output/eve/dns.hpp"
#include "output/eve/http_exchange.hpp"
#include "output/eve/tls.hpp"

namespace baleen {

// All that any of the logs needs from the device.
RecordSettings needs_of(const OutputSettings& output);

// Turns entries into lines of eve.json. It keeps its memory from call to call, so a thread needs one of its own, and
// one that shares no cache line.
class alignas(64) EveFormat {
 public:
  EveFormat(EveSettings settings, RuleFacts rules, const CaptureTimeline* timeline = nullptr)
      : settings_{std::move(settings)}, rules_{std::move(rules)}, timeline_{timeline} {}

  // The text lasts until the next call.
  std::string_view lines(std::span<const LogEntry> entries);

 private:
  void write(const eve::Record& record);
  void write_alert(const eve::Record& record);
  void put_http_context(const eve::Record& record);
  const eve::HttpExchange& exchange_of(const eve::Record& record);

  EveSettings settings_;
  RuleFacts rules_;
  const CaptureTimeline* timeline_;
  JsonWriter out_;
  eve::AlertFormat alerts_;
  eve::DnsFormat dns_;
  eve::TlsFormat tls_;
  eve::HttpExchange exchange_;
};

}  // namespace baleen
