#pragma once

#include "base/ascii.hpp"
#include "base/cursor.hpp"

// DCE 1.1 RPC (C706, chapter 12).
namespace baleen::dcerpc {

namespace type {
constexpr u8 request = 0;
constexpr u8 response = 2;
constexpr u8 fault = 3;
constexpr u8 bind = 11;
constexpr u8 bind_ack = 12;
constexpr u8 bind_nak = 13;
constexpr u8 alter_context_response = 15;
constexpr u8 last = 20;
}  // namespace type

constexpr u32 uuid_size = 16;

// Reads numbers in the byte order that a packet's header names.
struct Reader : Cursor {
  bool is_big_endian = false;

  BALEEN_HD u16 word() { return is_big_endian ? be16() : le16(); }
  BALEEN_HD u32 double_word() { return is_big_endian ? be32() : le32(); }

  // In the order in which it is written as text.
  BALEEN_HD void copy_uuid(Writer& out) {
    out.put_big_endian(double_word(), 4);
    out.put_big_endian(word(), 2);
    out.put_big_endian(word(), 2);
    out.put(take(8));
  }
};

// Of a connection.
struct Header {
  static constexpr u32 size = 16;
  static constexpr u32 call_size = 24;  // up to the stub of a request or a response

  u8 version = 0;
  u8 minor_version = 0;
  u8 type = 0;
  u8 flags = 0;
  bool is_big_endian = false;
  u16 length = 0;
  u16 authentication_length = 0;
  u32 call = 0;

  BALEEN_HD static Header of(Bytes packet) {
    Reader in{{packet}};
    Header header{in.byte(), in.byte(), in.byte(), in.byte()};
    in.is_big_endian = header.is_big_endian = (in.be32() >> 28) == 0;
    header.length = in.word();
    header.authentication_length = in.word();
    header.call = in.double_word();
    return header;
  }

  BALEEN_HD bool is_plausible() const {
    return version == 5 && minor_version <= 1 && type <= type::last && length >= size &&
           authentication_length <= length;
  }
  BALEEN_HD bool is_first() const { return (flags & 1) != 0; }
  BALEEN_HD bool is_last() const { return (flags & 2) != 0; }
  BALEEN_HD bool has_stub() const { return type == type::request || type == type::response; }
  BALEEN_HD bool is_answer() const {
    return type == type::response || type == type::fault || type == type::bind_ack || type == type::bind_nak ||
           type == type::alter_context_response;
  }
  BALEEN_HD Reader body_of(Bytes packet) const { return {{packet.from(size)}, is_big_endian}; }
};

// An interface that a client asks for.
struct Offer {
  u16 context = 0;
  u16 major_version = 0;
  u16 minor_version = 0;
  u8 uuid[uuid_size] = {};
};

// Calls visit(offer) for each in a bind or an alter_context.
template <class Visit>
BALEEN_HD void for_each_offer(Bytes packet, const Visit& visit) {
  constexpr u32 syntax_size = 20;
  Reader in = Header::of(packet).body_of(packet);
  in.skip(8);
  const u32 count = in.byte();
  in.skip(3);
  for (u32 i = 0; i < count; ++i) {
    Offer offer{in.word()};
    const u32 syntaxes = in.byte();
    in.skip(1);
    Writer uuid{{offer.uuid, uuid_size}};
    in.copy_uuid(uuid);
    const u32 version = in.double_word();
    offer.major_version = static_cast<u16>(version);
    offer.minor_version = static_cast<u16>(version >> 16);
    if (in.overrun) return;
    visit(offer);
    in.skip(syntaxes * syntax_size);
  }
}

struct Result {
  static constexpr u16 none = 0xffff;

  u16 code = none;  // 0 is acceptance
  u16 reason = 0;
};

// What the answer to a bind says of the offer at some place.
BALEEN_HD inline Result result_in(Bytes packet, u32 index) {
  constexpr u32 result_size = 24;
  Reader in = Header::of(packet).body_of(packet);
  in.skip(8);
  const u32 address_size = in.word();
  in.skip(round_up(address_size + 2, 4U) - 2);
  const u32 count = in.byte();
  in.skip(3 + index * result_size);
  const Result result{in.word(), in.word()};
  return in.overrun || index >= count ? Result{} : result;
}

// Of a datagram.
struct DatagramHeader {
  static constexpr u32 size = 80;

  u8 type = 0;
  bool is_valid = false;
  bool is_big_endian = false;
  bool ends_call = false;
  u8 interface[uuid_size] = {};
  u8 activity[uuid_size] = {};
  u32 interface_version = 0;
  u32 sequence = 0;
  u16 operation = 0;
  Bytes stub;

  BALEEN_HD static DatagramHeader of(Bytes packet) {
    constexpr u8 last_type = 10;
    constexpr u8 last_fragment = 2;
    constexpr u8 fragment = 4;
    Reader in{{packet}};
    const u8 version = in.byte();
    DatagramHeader header{in.byte()};
    const u8 flags = in.byte();
    const u8 more_flags = in.byte();
    const u32 representation = in.be32();
    in.is_big_endian = header.is_big_endian = representation >> 28 == 0;
    header.ends_call = (flags & fragment) == 0 || (flags & last_fragment) != 0;
    in.skip(uuid_size);
    Writer interface{{header.interface, uuid_size}};
    in.copy_uuid(interface);
    Writer activity{{header.activity, uuid_size}};
    in.copy_uuid(activity);
    in.skip(4);
    header.interface_version = in.double_word();
    header.sequence = in.double_word();
    header.operation = in.word();
    in.skip(4);
    const u32 stub_size = in.word();
    in.skip(4);
    header.stub = in.take(stub_size);
    header.is_valid = !in.overrun && version == 4 && header.type <= last_type && (more_flags & 0xfc) == 0 &&
                      (representation & 0xeefcff00) == 0;
    return header;
  }
};

}  // namespace baleen::dcerpc
