#pragma once

#include "base/anomaly.hpp"
#include "proto/app_protocol.hpp"

namespace baleen {

// The events that rules or logs ask for, as far as looking for them has a cost of its own.
struct WantedEvents {
  u32 of_dialogues[dialogue_count] = {};  // a bit for each
  bool of_tcp = false;
  bool of_recognition = false;
  bool costly_of_http = false;  // those that take every header's name, or the parts of a body

  BALEEN_HD bool has_any(AppProtocol dialogue) const { return of_dialogues[index_of(dialogue)] != 0; }
  BALEEN_HD bool has(AppProtocol dialogue, u32 number) const {
    return (of_dialogues[index_of(dialogue)] >> number) % 2 != 0;
  }

  // The protocol matters only for a dialogue's own.
  void add(AppProtocol protocol, Anomaly anomaly) {
    using enum Anomaly;
    const auto is_among = [&](Anomaly first, Anomaly last) { return anomaly >= first && anomaly <= last; };
    if (anomaly >= count)
      of_dialogues[index_of(protocol)] |= 1U << (static_cast<u32>(anomaly) - static_cast<u32>(count));
    of_tcp = of_tcp || (anomaly >= first_of_streams && anomaly < first_of_recognition);
    of_recognition = of_recognition || (anomaly >= first_of_recognition && anomaly < first_of_messages);
    costly_of_http = costly_of_http || is_among(http_request_header_invalid, http_response_header_repetition) ||
                     is_among(http_multipart_no_filedata, http_file_name_too_long);
  }

  void add(const WantedEvents& more) {
    for (u32 i = 0; i < dialogue_count; ++i) of_dialogues[i] |= more.of_dialogues[i];
    of_tcp = of_tcp || more.of_tcp;
    of_recognition = of_recognition || more.of_recognition;
    costly_of_http = costly_of_http || more.costly_of_http;
  }

  void add_all_of_applications() {
    for (u32& events : of_dialogues) events = max_u32;
    of_recognition = costly_of_http = true;
  }

 private:
  BALEEN_HD static u32 index_of(AppProtocol dialogue) { return static_cast<u32>(dialogue) - first_dialogue; }
};

}  // namespace baleen
