#pragma once

#include "base/ascii.hpp"
#include "base/cursor.hpp"

// Packets with a long header (RFC 8999, RFC 9000 section 17.2, and RFC 9369).
namespace baleen::quic {

constexpr u32 version_2 = 0x6b3343cf;
constexpr u32 longest_connection_id = 20;

BALEEN_HD inline u64 read_varint(Cursor& in) {
  const u32 first = in.byte();
  const u32 more = (1U << (first >> 6)) - 1;
  return u64{first & 0x3f} << 8 * more | in.big_endian(more);
}

BALEEN_HD inline Bytes take_sized(Cursor& in) {
  return in.take(static_cast<u32>(lesser<u64>(read_varint(in), max_u32)));
}

// Google's own, up to Q046, whose first packets are in the clear.
BALEEN_HD constexpr bool is_google(u32 version) { return version >= 0x51303433 && version <= 0x51303436; }

// What the keys of a version's Initial packets are made from. Empty if the version is not known.
BALEEN_HD inline Bytes initial_salt(u32 version) {
  constexpr u32 draft = 0xff000000;
  constexpr u32 meta_draft_27 = 0xfaceb002;
  if (version == 1 || version == draft + 33 || version == draft + 34)
    return literal<"\x38\x76\x2c\xf7\xf5\x59\x34\xb3\x4d\x17\x9a\xe6\xa4\xc8\x0c\xad\xcc\xbb\x7f\x0a">();
  if (version == version_2)
    return literal<"\x0d\xed\xe3\xde\xf7\x00\xa6\xdb\x81\x93\x81\xbe\x6e\x26\x9d\xcb\xf9\xbd\x2e\xd9">();
  if (version >= draft + 29 && version <= draft + 32)
    return literal<"\xaf\xbf\xec\x28\x99\x93\xd2\x4c\x9e\x97\x86\xf1\x9c\x61\x11\xe0\x43\x90\xa8\x99">();
  if ((version >= draft + 23 && version <= draft + 28) || version == meta_draft_27)
    return literal<"\xc3\xee\xf7\x12\xc7\x2e\xbb\x5a\x11\xa7\xd2\x43\x2b\xb4\x63\x65\xbe\xf9\xf5\x02">();
  return {};
}

struct LongPacket {
  enum class Kind : u8 { none, initial, retry, other, google };

  Kind kind = Kind::none;
  u32 version = 0;
  Bytes destination;
  Bytes whole;
  u32 header_size = 0;  // up to the packet number, or in Google's up to the frames

  BALEEN_HD BALEEN_OUTLINE static LongPacket at(Bytes start) {
    Cursor in{start};
    const u32 first = in.byte();
    if (first < 0x80) return in_oldest_form(start);
    LongPacket packet{Kind::none, in.be32(), {}, start};
    if (is_google(packet.version)) {
      const u32 sizes = in.byte();
      in.skip((sizes >> 4 == 0 ? 0 : (sizes >> 4) + 3) + (sizes % 16 == 0 ? 0 : sizes % 16 + 3));
      in.skip((packet.version % 16 == 6 ? first % 4 + 1 : 4) + google_hash_size);
      packet.kind = Kind::google;
    } else if (!initial_salt(packet.version).empty()) {
      packet.destination = in.sized(1);
      const u32 source_size = in.sized(1).size();
      const u32 type = ((first >> 4) + (packet.version == version_2 ? 3 : 0)) % 4;
      if (greater(packet.destination.size(), source_size) > longest_connection_id) return {};
      packet.kind = type == 0 ? Kind::initial : (type == 3 ? Kind::retry : Kind::other);
      if (type == 0) take_sized(in);  // the token
      const Bytes rest = type == 3 ? in.rest : take_sized(in);
      if (type != 3) packet.whole = start.first(start.size() - in.rest.size());
      in.rest = start.from(packet.whole.size() - rest.size());
    }
    packet.header_size = start.size() - in.rest.size();
    return in.overrun ? LongPacket{} : packet;
  }

 private:
  static constexpr u32 google_hash_size = 12;

  // Q043: flags, an id of eight bytes, the version, and a packet number.
  BALEEN_HD static LongPacket in_oldest_form(Bytes start) {
    constexpr u32 has_version_and_id = 0x09;
    Cursor in{start};
    const u32 flags = in.byte();
    in.skip(8);
    const u32 version = in.be32();
    in.skip(greater(2 * (flags >> 4 & 3), 1U) + google_hash_size);
    if (in.overrun || (flags & has_version_and_id) != has_version_and_id || !is_google(version)) return {};
    return {Kind::google, version, {}, start, start.size() - in.rest.size()};
  }
};

// Calls visit(tag, value) for each in one of Google's hellos.
template <class Visit>
BALEEN_HD void for_each_tag(Bytes hello, const Visit& visit) {
  Cursor in{hello.from(4)};
  const u32 count = in.le16();
  in.skip(2);
  const Bytes values = in.rest.from(8 * count);
  for (u32 i = 0, start = 0; i < count; ++i) {
    const Bytes tag = in.take(4);
    const u32 end = in.le32();
    if (in.overrun) return;
    visit(tag, values.first(end).from(start));
    start = end;
  }
}

}  // namespace baleen::quic
