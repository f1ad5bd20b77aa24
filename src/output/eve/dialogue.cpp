#include "output/eve/dialogue.hpp"

namespace baleen::eve {
namespace {

Logging logging_of(const Record& record, Logging::Place place, const LogOptions& options) {
  return {{record.details[Part::request]}, record.event.transaction, place, options, record.out};
}

}  // namespace

void write_transaction(const Record& record) {
  const auto options = record.settings.transactions.find(record.event.protocol);
  if (options == record.settings.transactions.end()) return;
  const Description& description = describe(record.event.protocol);
  const Logging logging = logging_of(record, Logging::Place::record, options->second);
  if (description.deserves_record != nullptr && !description.deserves_record(logging)) return;
  record.event.to_server || description.logs_packet_direction ? record.begin(description.record_type)
                                                              : record.begin_reversed(description.record_type);
  description.put_members(logging);
  record.end();
}

void put_transaction(const Record& record, Logging::Place place) {
  describe(record.event.protocol).put_members(logging_of(record, place, {}));
}

void put_frame_contents(const Record& record) {
  const u32 longest_shown = record.settings.alert.payload_limit;
  const Notes notes{record.details[Part::request]};
  if (!notes.has(frame_position_tag)) return;
  const Bytes frame = record.details[Part::body];
  JsonWriter& out = record.out;
  out.key("stream_offset").number(notes.number(frame_position_tag));
  out.key("length").number(frame.size());
  out.key("payload").word(base64(frame.first(longest_shown)));
  out.key("payload_printable").printable(frame.first(longest_shown));
  out.key("complete").truth(true);
}

}  // namespace baleen::eve
