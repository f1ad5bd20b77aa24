#pragma once

#include "proto/smb/operation.hpp"

// [MS-SMB2], section 2.2.
namespace baleen::smb {

constexpr u32 smb2_header_size = 64;

class Smb2Reader {
 public:
  // From an operation's own header on.
  BALEEN_HD explicit Smb2Reader(Bytes message) : message_{message} {}

  BALEEN_HD BALEEN_OUTLINE Operation read() {
    constexpr u32 is_asynchronous = 2;
    Cursor in{message_.from(8)};
    own_.status = in.le32();
    own_.command = in.le16();
    in.skip(2);
    const u32 flags = in.le32();
    own_.is_response = (flags & 1) != 0;
    own_.next_at = in.le32();
    own_.message = in.little_endian(8);
    in.skip(4);
    const u32 tree = in.le32();
    own_.tree = (flags & is_asynchronous) != 0 ? 0 : tree;
    own_.session = in.little_endian(8);
    in.skip(16);
    if (in.overrun || (own_.next_at != 0 && own_.next_at < smb2_header_size)) return own_;
    own_.version = 2;
    own_.words = own_.next_at == 0 ? in.rest : in.rest.first(own_.next_at - smb2_header_size);
    own_.is_response ? read_response() : read_request();
    return own_;
  }

 private:
  BALEEN_HD u32 word(u32 at) const { return Cursor{own_.words.from(at)}.le16(); }
  BALEEN_HD u32 double_word(u32 at) const { return Cursor{own_.words.from(at)}.le32(); }
  // Where a word gives its offset, and the next its size.
  BALEEN_HD Bytes buffer(u32 at) const { return message_.slice(word(at), word(at + 2)); }

  BALEEN_HD Operation::Kind kind() const {
    using enum Operation::Kind;
    constexpr u32 pipe_transceive = 0x0011c017;
    switch (own_.command) {
      case 0:
        return negotiate;
      case 1:
        return session_setup;
      case 3:
        return tree_connect;
      case 5:
        return create;
      case 6:
        return close;
      case 8:
        return Operation::Kind::read;
      case 9:
        return write;
      case 11:
        return double_word(4) == pipe_transceive ? transact : control;
      default:
        return own_.command == 16 || own_.command == 17 ? unlogged : other;
    }
  }

  BALEEN_HD void read_request() {
    using enum Operation::Kind;
    const Operation::Kind own = own_.kind = kind();
    if (own == session_setup) own_.security = buffer(12);
    if (own == tree_connect) own_.name = {buffer(4), true};
    if (own == create) own_.name = {buffer(44), true};
    if (own == close || own == transact) own_.file = own_.words.slice(8, 16);
    if (own == transact) take_data(double_word(24), double_word(28));
    if (own == write) take_data(word(2), double_word(4));
    if (own == write || own == Operation::Kind::read) {
      own_.offset = Cursor{own_.words.from(8)}.little_endian(8);
      own_.file = own_.words.slice(16, 16);
    }
    if (own_.command == 17) read_set_info();
  }

  BALEEN_HD void read_set_info() {
    constexpr u32 rename_class = 0x0a01;
    constexpr u32 disposition_class = 0x0d01;
    const Bytes information = message_.slice(word(8), double_word(4));
    own_.file = own_.words.slice(16, 16);
    if (word(2) == disposition_class) {
      own_.kind = Operation::Kind::set_deletion;
      own_.closes = !information.empty() && information[0] != 0;
    }
    if (word(2) != rename_class) return;
    own_.kind = Operation::Kind::rename;
    own_.new_name = {information.slice(20, Cursor{information.from(16)}.le32()), true};
  }

  // One that reports an error has nothing else.
  BALEEN_HD void read_response() {
    using enum Operation::Kind;
    constexpr u32 pipe_share = 2;
    const Operation::Kind own = own_.kind = kind();
    if (own_.status != 0 && (own_.status != status::buffer_overflow || word(0) == 9)) return;
    if (own == tree_connect) own_.is_pipe = word(2) % 0x100 == pipe_share;
    if (own == create) own_.file = own_.words.slice(64, 16);
    if (own == Operation::Kind::read) take_data(word(2) % 0x100, double_word(4));
    if (own == transact) take_data(double_word(32), double_word(36));
  }

  BALEEN_HD void take_data(u32 at, u32 size) {
    own_.data_at = at;
    own_.data_size = size;
  }

  Bytes message_;
  Operation own_;
};

}  // namespace baleen::smb
