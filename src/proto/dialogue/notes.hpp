#pragma once

#include "base/cursor.hpp"
#include "proto/field.hpp"

// What a parser has found out about a transaction: a run of notes, which rules and logs both read.
namespace baleen {

// For what only the logs read. Each protocol numbers its own.
BALEEN_HD constexpr Field log_tag(u32 number) { return static_cast<Field>(FieldSet::capacity + number); }

// How much of a file came before the bytes that are shown with it.
constexpr Field file_offset_tag = log_tag(127);
// Where a frame lies in its stream.
constexpr Field frame_position_tag = log_tag(126);

struct Note {
  static constexpr u32 header_size = 4;
  static constexpr u32 longest = 0xffff;

  Field tag;
  u8 directions;  // those whose rules see it
  Bytes value;

  BALEEN_HD u64 number() const { return Cursor{value}.big_endian(value.size()); }

  BALEEN_HD void write(Writer& out) const {
    out.put(static_cast<u8>(tag));
    out.put(directions);
    out.put_big_endian(value.size(), 2);
    out.put(value);
  }
};

struct Notes {
  Bytes bytes;

  template <class Visit>
  BALEEN_HD void for_each(const Visit& visit) const {
    for (Cursor in{bytes}; !in.rest.empty();) visit(Note{static_cast<Field>(in.byte()), in.byte(), in.sized(2)});
  }

  // Calls visit(value).
  template <class Visit>
  BALEEN_HD void for_each(Field tag, u8 directions, const Visit& visit) const {
    for_each([&](const Note& note) {
      if (note.tag == tag && (note.directions & directions) != 0) visit(note.value);
    });
  }

  BALEEN_HD BALEEN_OUTLINE u32 count(Field tag, u8 directions = direction::both) const {
    u32 found = 0;
    for_each(tag, directions, [&](Bytes /*value*/) { ++found; });
    return found;
  }
  BALEEN_HD bool has(Field tag, u8 directions = direction::both) const { return count(tag, directions) > 0; }

  // Empty, or 0, if there is none.
  BALEEN_HD BALEEN_OUTLINE Bytes last(Field tag, u8 directions = direction::both) const {
    Bytes found;
    for_each(tag, directions, [&](Bytes value) { found = value; });
    return found;
  }
  BALEEN_HD u64 number(Field tag, u8 directions = direction::both) const {
    return Note{tag, directions, last(tag, directions)}.number();
  }
};

}  // namespace baleen
