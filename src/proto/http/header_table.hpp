#pragma once

#include "base/cursor.hpp"
#include "proto/http/syntax.hpp"

namespace baleen::http {

// The headers of one message in the form that rules see: "Name: value\r\n", with folded lines joined and repeats merged
// into the first of their name.
class HeaderTable {
 public:
  // Writes the headers, after what `out` already holds. It needs room for text_size(block) more.
  BALEEN_HD HeaderTable(Bytes block, Span<Header> room, Writer& out) {
    u32 count = 0;
    for (Bytes line; count < room.size() && !(line = take_line(block)).empty();) {
      if (count > 0 && is_space(line[0])) {
        Bytes& value = room[count - 1].value;
        const u8* start = value.empty() ? trim(line).data() : value.data();
        value = trim({start, static_cast<u32>(line.end() - start)});
      } else {
        room[count++] = split_header(line);
      }
    }
    u32 merged = 0;
    for (u32 i = 0; i < count; ++i) {
      if (room[i].value.data() != nullptr) room[merged++] = write_merged(room.first(count).from(i), out);
    }
    headers_ = room.first(merged);
  }

  BALEEN_HD static u32 line_count(Bytes block) {
    u32 lines = 0;
    for (; !block.empty(); ++lines) take_line(block);
    return lines;
  }
  BALEEN_HD static u32 text_size(Bytes block, u32 lines) { return block.size() + 4 * lines; }

  BALEEN_HD Span<const Header> headers() const { return headers_; }

  BALEEN_HD static Bytes line_of(const Header& header) {
    return {header.name.data(), static_cast<u32>(header.value.end() - header.name.data())};
  }

 private:
  // Takes the later headers of the first one's name out of the list.
  BALEEN_HD static Header write_merged(Span<Header> list, Writer& out) {
    const Bytes name = list[0].name;
    const u32 name_at = out.size;
    out.put(name);
    out.put(literal<": ">());
    const u32 value_at = out.size;
    put_unfolded(list[0].value, out);
    for (Header& repeat : list.from(1)) {
      if (repeat.value.data() == nullptr || !equal_nocase(repeat.name, name)) continue;
      if (!equal_nocase(name, literal<"content-length">())) {
        out.put(literal<", ">());
        put_unfolded(repeat.value, out);
      }
      repeat.value = {};
    }
    const Header written{out.written().slice(name_at, name.size()), out.written().from(value_at)};
    out.put(literal<"\r\n">());
    return written;
  }

  BALEEN_HD static void put_unfolded(Bytes value, Writer& out) {
    while (!value.empty()) out.put(take_line(value));
  }

  Span<const Header> headers_;
};

}  // namespace baleen::http
