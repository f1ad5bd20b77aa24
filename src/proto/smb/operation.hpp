#pragma once

#include "base/ascii.hpp"
#include "base/cursor.hpp"

namespace baleen::smb {

constexpr u32 frame_header_size = 4;  // NetBIOS's

// The byte before "SMB". Those below SMB 2's are for messages that are compressed or encrypted.
constexpr u8 first_marker = 0xfc;
constexpr u8 smb2_marker = 0xfe;
constexpr u8 smb1_marker = 0xff;

namespace status {
constexpr u32 pending = 0x103;
constexpr u32 buffer_overflow = 0x80000005;
constexpr u32 end_of_file = 0xc0000011;
}  // namespace status

// In UTF-16, or else in bytes.
struct Name {
  Bytes bytes;
  bool is_wide = false;
  BALEEN_FILL_TO(u64);

  // Takes one that a zero ends.
  BALEEN_HD static Name take(Cursor& in, bool is_wide) {
    const u32 width = is_wide ? 2 : 1;
    u32 size = 0;
    while (size + width <= in.rest.size() && (in.rest[size] != 0 || in.rest[size + width - 1] != 0)) size += width;
    const Name name{in.rest.first(size), is_wide};
    in.rest = in.rest.from(size + width);
    return name;
  }

  BALEEN_HD u32 text_room() const { return 2 * bytes.size(); }

  // As UTF-8, without zeros.
  BALEEN_HD BALEEN_OUTLINE Bytes text(Span<u8> room) const {
    Writer out{room};
    for (Cursor in{bytes}; !in.rest.empty();) {
      u32 point = is_wide ? in.le16() : in.byte();
      if (point >> 10 == 0xd800 >> 10) point = 0x10000 + ((point & 0x3ff) << 10 | (in.le16() & 0x3ff));
      const u32 more = !is_wide || point < 0x80 ? 0 : (point < 0x800 ? 1 : (point < 0x10000 ? 2 : 3));
      if (point != 0) out.put(static_cast<u8>(more == 0 ? point : 0xff80 >> more | point >> 6 * more));
      for (u32 i = more; i-- > 0;) out.put(static_cast<u8>(0x80 | (point >> 6 * i & 0x3f)));
    }
    return out.written();
  }
};

// One request or response, in the terms that all versions share. Only some members apply to each kind.
struct Operation {
  enum class Kind : u8 {
    other,
    unlogged,  // too common to be a transaction
    negotiate,
    session_setup,
    tree_connect,
    create,
    close,
    read,
    write,
    transact,  // on a pipe
    control,
    rename,
    set_deletion,
  };

  Kind kind = Kind::other;
  u8 version = 0;  // 0 if it is malformed; 2 also stands for 3
  bool is_response = false;
  bool is_pipe = false;  // of a tree
  bool has_dos_error = false;
  bool closes = false;  // after a write
  u16 command = 0;
  u32 status = 0;
  u32 tree = 0;
  u64 session = 0;
  u64 message = 0;  // the same in a request and its response
  Bytes file;       // its id
  Name name;
  Name new_name;
  Bytes security;
  u64 offset = 0;   // in the file
  u32 data_at = 0;  // from the header's start. The data need not have come yet
  u32 data_size = 0;
  u32 next_at = 0;      // where the next of a compound starts, or 0
  u8 next_command = 0;  // in SMB 1
  Bytes words;          // the fixed part after the header
  Bytes rest;           // in SMB 1, the bytes after those
};

}  // namespace baleen::smb
