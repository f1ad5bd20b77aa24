#pragma once

#include "base/cursor.hpp"

// DNS messages (RFC 1035, section 4).
namespace baleen::dns {

constexpr u32 header_size = 12;
constexpr u32 section_count = 4;  // questions, answers, authorities, additionals

struct Header {
  u16 id = 0;
  u16 flags = 0;
  u16 counts[section_count] = {};

  BALEEN_HD bool is_response() const { return flags >> 15 != 0; }
  BALEEN_HD u8 opcode() const { return flags >> 11 & 0x0f; }
  BALEEN_HD u8 response_code() const { return flags & 0x0f; }
};

BALEEN_HD inline Header read_header(Cursor& in) {
  return {in.be16(), in.be16(), {in.be16(), in.be16(), in.be16(), in.be16()}};
}

// Steps over a name without following its pointer, which has to lead to some other place in the message.
BALEEN_HD inline void skip_name(Bytes message, Cursor& in) {
  for (u32 size = in.byte(); size != 0; size = in.byte()) {
    if (size >= 0xc0) {
      const u32 own_offset = message.size() - in.rest.size() - 1;
      const u32 target = (size & 0x3f) << 8 | in.byte();
      return in.skip(target == own_offset || target >= message.size() ? max_u32 : 0);
    }
    in.skip(size < 0x40 ? size : max_u32);
  }
}

// Calls visit(label) for each label of the name at an offset. False if it gives up before the end.
template <class Visit>
BALEEN_HD bool for_each_label(Bytes message, u32 offset, const Visit& visit) {
  constexpr u32 most_steps = 1024;
  Cursor in{message.from(offset)};
  for (u32 step = 0; step < most_steps; ++step) {
    const u32 size = in.byte();
    if (size >= 0xc0) {
      in.rest = message.from((size & 0x3f) << 8 | in.byte());
      continue;
    }
    const Bytes label = in.take(size < 0x40 ? size : 0);
    if (label.empty()) return true;
    visit(label);
  }
  return false;
}

constexpr u32 longest_name = 1025;

struct NameFaults {
  bool is_too_long = false;
  bool has_too_many_labels = false;
  bool loops = false;  // through pointers alone
};

BALEEN_HD inline NameFaults faults_of_name(Bytes message, u32 offset) {
  constexpr u32 most_labels = 255;
  u32 size = 0;
  u32 labels = 0;
  const bool ends = for_each_label(message, offset, [&](Bytes label) {
    size += label.size() + 1;
    ++labels;
  });
  return {size > longest_name + 1, labels > most_labels, !ends && labels <= most_labels};
}

// The labels with dots between them.
BALEEN_HD inline void put_name(Bytes message, u32 offset, Writer& out) {
  for_each_label(message, offset, [&](Bytes label) {
    if (out.size > 0) out.put('.');
    out.put(label);
  });
}

namespace record_type {
constexpr u16 address = 1;
constexpr u16 name_server = 2;
constexpr u16 canonical_name = 5;
constexpr u16 start_of_authority = 6;
constexpr u16 null = 10;
constexpr u16 pointer = 12;
constexpr u16 mail_exchange = 15;
constexpr u16 text = 16;
constexpr u16 ipv6_address = 28;
constexpr u16 service = 33;
constexpr u16 options = 41;
constexpr u16 ssh_fingerprint = 44;
}  // namespace record_type

// A question or a resource record. Offsets are into the message.
struct Entry {
  u32 section;
  u32 name_at;
  u32 data_at;
  u16 type;

  // A question has neither.
  BALEEN_HD u32 time_to_live(Bytes message) const { return Cursor{message.from(data_at - 6)}.be32(); }
  BALEEN_HD Bytes data(Bytes message) const { return Cursor{message.from(data_at - 2)}.sized(2); }
};

// Where the name in a record's data is, or 0.
BALEEN_HD inline u32 name_in_data(const Entry& entry) {
  using namespace record_type;
  const u16 type = entry.type;
  if (entry.section == 0) return 0;
  if (type == mail_exchange) return entry.data_at + 2;
  return type == name_server || type == canonical_name || type == start_of_authority || type == pointer ? entry.data_at
                                                                                                        : 0;
}

// Calls visit(entry) for each whole entry. False unless the questions and the answers are all there.
template <class Visit>
BALEEN_HD bool for_each_entry(Bytes message, const Visit& visit) {
  Cursor in{message};
  const Header header = read_header(in);
  for (u32 section = 0; section < section_count; ++section) {
    for (u32 i = 0; i < header.counts[section]; ++i) {
      Entry entry{section, message.size() - in.rest.size()};
      skip_name(message, in);
      entry.type = in.be16();
      in.skip(section == 0 ? 2 : 6);
      entry.data_at = message.size() - in.rest.size() + 2;
      if (section > 0) in.sized(2);
      if (in.overrun) return section > 1;
      visit(entry);
    }
  }
  return !in.overrun;
}

BALEEN_HD inline bool is_well_formed(Bytes message) {
  return for_each_entry(message, [](const Entry& /*entry*/) {});
}

}  // namespace baleen::dns
