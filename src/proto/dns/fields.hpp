#pragma once

#include "proto/dns/wire.hpp"
#include "proto/message.hpp"

namespace baleen::dns {

template <class Sink>
class FieldExtractor {
 public:
  BALEEN_HD FieldExtractor(const Extraction& job, bool to_server, Sink& sink)
      : job_{job}, to_server_{to_server}, sink_{sink} {}

  BALEEN_HD BALEEN_OUTLINE void extract(const Message& message) {
    wire_ = message.wire.from(message.head_size);
    sink_.add(Field::dns_frame, FieldValue{wire_});
    if (!is_well_formed(wire_)) return job_.tally.add(Counter::dns_invalid);
    Cursor in{wire_};
    const Header header = read_header(in);
    job_.add_number(sink_, Field::dns_opcode, header.opcode(), 1);
    job_.add_number(sink_, Field::dns_response_code, header.response_code(), 1);
    for_each_entry(wire_, [&](const Entry& entry) { add_entry(entry); });
  }

 private:
  BALEEN_HD void add_entry(const Entry& entry) {
    add_name(static_cast<Field>(static_cast<u32>(Field::dns_question_name) + entry.section), entry.name_at);
    if (entry.section == (to_server_ ? 0 : 1)) job_.add_number(sink_, Field::dns_record_type, entry.type, 2);
    if (to_server_) return;
    add_name(Field::dns_any_name, entry.name_at);
    if (const u32 offset = name_in_data(entry); offset != 0) add_name(Field::dns_any_name, offset);
  }

  BALEEN_HD void add_name(Field field, u32 offset) {
    if (!job_.wanted.has(field)) return;
    u32 size = 0;
    for_each_label(wire_, offset, [&](Bytes label) { size += label.size() + 1; });
    Writer out{job_.scratch(lesser(size, longest_name))};
    put_name(wire_, offset, out);
    sink_.add(field, FieldValue{out.written()});
  }

  const Extraction& job_;
  bool to_server_;
  Sink& sink_;
  Bytes wire_;
};

}  // namespace baleen::dns
