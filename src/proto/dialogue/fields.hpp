#pragma once

#include "proto/dialogue/notes.hpp"
#include "proto/message.hpp"

namespace baleen::dialogue {

template <class Sink>
BALEEN_HD void add_file_fields(const Extraction& job, const Message& message, Bytes body, Sink& sink) {
  const u64 size = Notes{message.wire}.number(file_offset_tag) + body.size();
  job.add_number(sink, Field::file_size_so_far, size, 8);
  if (message.body.is_whole) job.add_number(sink, Field::whole_file_size, size, 8);
  if (message.body.base != 0) return;
  sink.add(Field::file_start, FieldValue{body.first(longest_file_start)});
  if (message.body.is_whole) sink.add(Field::whole_file, FieldValue{body});
}

// The notes that the direction sees, and the body.
template <class Sink>
BALEEN_HD BALEEN_OUTLINE void extract(const Extraction& job, const Message& message, Bytes body, bool to_server,
                                      Sink& sink) {
  const u8 own = direction::of_side(to_server ? 0 : 1);
  Notes{message.wire}.for_each([&](const Note& note) {
    if (note.tag < Field::count && (note.directions & own) != 0) sink.add(note.tag, FieldValue{note.value});
  });
  if (message.body_field == Field::count) return;
  const BodyLayout& layout = message.body;
  const FieldValue window{body.from(layout.window_from), layout.base + layout.window_from};
  if (!window.bytes.empty()) sink.add(message.body_field, window);
  if (message.body_field == Field::file_data && job.wanted.has_files()) add_file_fields(job, message, body, sink);
}

}  // namespace baleen::dialogue
