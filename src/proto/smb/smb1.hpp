#pragma once

#include "proto/smb/operation.hpp"

// [MS-CIFS] and [MS-SMB], section 2.2.
namespace baleen::smb {

constexpr u32 smb1_header_size = 32;

class Smb1Reader {
 public:
  BALEEN_HD explicit Smb1Reader(Bytes message) : message_{message} {}

  // The first of a chain, or the one after another.
  BALEEN_HD BALEEN_OUTLINE Operation read(const Operation* before = nullptr) {
    constexpr u16 long_status = 0x4000;
    Cursor in{message_.from(4)};
    const u8 first_command = in.byte();
    own_ = {};
    own_.command = before == nullptr ? first_command : before->next_command;
    own_.status = in.le32();
    own_.is_response = in.byte() >= 0x80;
    const u16 flags = in.le16();
    is_wide_ = flags >= 0x8000;
    own_.has_dos_error = (flags & long_status) == 0 && own_.status != 0;
    in.skip(12);
    own_.tree = in.le16();
    const u32 process = in.le16();
    own_.session = in.le16();
    const u32 place = before == nullptr ? 0 : static_cast<u32>(before->message >> 32) + 1;
    own_.message = u64{place} << 32 | process << 16 | in.le16();
    start_ = before == nullptr ? smb1_header_size : before->next_at;
    if (in.overrun) return own_;
    own_.version = 1;
    in = {message_.from(start_)};
    own_.words = in.take(2 * u32{in.byte()});
    in.skip(2);
    own_.rest = in.rest;
    read_command();
    return own_;
  }

  // The string at the cursor, which is aligned if it is wide.
  BALEEN_HD Name take_name(Cursor& in) const {
    if (is_wide_ && (in.rest.data() - message_.data()) % 2 != 0) in.skip(1);
    return Name::take(in, is_wide_);
  }

 private:
  BALEEN_HD u32 word(u32 at) const { return Cursor{own_.words.from(at)}.le16(); }
  BALEEN_HD u32 double_word(u32 at) const { return Cursor{own_.words.from(at)}.le32(); }

  BALEEN_HD void read_command() {
    using enum Operation::Kind;
    Cursor rest{own_.rest};
    const bool asks = !own_.is_response;
    switch (own_.command) {
      case 0x04:
        own_.kind = close;
        own_.file = own_.words.first(2);
        return;
      case 0x07:
        own_.kind = rename;
        rest.skip(1);
        own_.name = take_name(rest);
        rest.skip(1);
        own_.new_name = take_name(rest);
        return;
      case 0x0b:
      case 0x2c:
        own_.kind = write;
        own_.closes = own_.command == 0x2c;
        if (asks) take_data(0, double_word(4), word(2), offset_of(own_.rest) + (own_.closes ? 1 : 3));
        return;
      case 0x25:
        return read_transaction();
      case 0x32:
        own_.kind = unlogged;
        return;
      case 0x72:
        own_.kind = negotiate;
        return;
      default:
        return read_chained();
    }
  }

  BALEEN_HD void read_chained() {
    using enum Operation::Kind;
    Cursor rest{own_.rest};
    const bool asks = !own_.is_response;
    switch (own_.command) {
      case 0x2d:
      case 0xa2:
        own_.kind = create;
        asks ? static_cast<void>(own_.name = take_name(rest))
             : static_cast<void>(own_.file = own_.words.slice(own_.command == 0x2d ? 4 : 5, 2));
        break;
      case 0x2e:
        own_.kind = Operation::Kind::read;
        asks ? take_data(4, double_word(6) | u64{double_word(20)} << 32, 0, 0)
             : take_data(max_u32, 0, word(10) | word(14) << 16, word(12));
        break;
      case 0x2f:
        own_.kind = write;
        if (asks) take_data(4, double_word(6) | u64{double_word(24)} << 32, word(20) | word(18) << 16, word(22));
        break;
      case 0x73:
        own_.kind = session_setup;
        if (own_.words.size() == (asks ? 24 : 8)) own_.security = own_.rest.first(word(asks ? 14 : 6));
        break;
      case 0x75:
        own_.kind = tree_connect;
        rest.skip(asks ? word(6) : 0);
        if (asks) own_.name = take_name(rest);
        own_.new_name = Name::take(rest, false);  // the service
        own_.is_pipe = equal(own_.new_name.bytes, literal<"IPC">());
        break;
      default:
        return;
    }
    if (own_.words.size() < 4 || own_.words[0] == 0xff || word(2) <= start_) return;
    own_.next_command = own_.words[0];
    own_.next_at = word(2);
  }

  // Only those that exchange a message with a named pipe are read.
  BALEEN_HD void read_transaction() {
    constexpr u32 transact_named_pipe = 0x26;
    const bool is_of_pipe = own_.is_response || (own_.words.size() >= 32 && word(28) == transact_named_pipe);
    own_.kind = is_of_pipe ? Operation::Kind::transact : Operation::Kind::unlogged;
    if (is_of_pipe) own_.is_response ? take_data(max_u32, 0, word(12), word(14)) : take_data(30, 0, word(22), word(24));
  }

  BALEEN_HD u32 offset_of(Bytes part) const { return static_cast<u32>(part.data() - message_.data()); }

  BALEEN_HD void take_data(u32 file_at, u64 offset, u32 size, u32 at) {
    own_.file = own_.words.slice(file_at, 2);
    own_.offset = offset;
    own_.data_size = size;
    own_.data_at = at;
  }

  Bytes message_;
  Operation own_;
  u32 start_ = 0;
  bool is_wide_ = false;
};

}  // namespace baleen::smb
