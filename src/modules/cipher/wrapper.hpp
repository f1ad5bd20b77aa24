#pragma once

#include "modules/cipher/secrets.hpp"

// Puts all that an IP packet carries inside a header like ESP's (RFC 4303). docs/applications.md has the format.
namespace baleen::cipher {

enum class Wrapping : u8 { gcm = 1, cbc, ecb };

struct WrapperHeader {
  static constexpr u32 size = 28;
  static constexpr u8 had_no_length = 0x80;  // the packet left its length to a card
  static constexpr u8 had_all_ones = 0x40;   // as its IPv4 checksum

  u32 index = 0;
  u64 number = 0;
  Salt salt{};
  u8 protocol = 0;
  Wrapping wrapping = Wrapping::gcm;
  u8 key_size = 0;
  u8 flags = 0;  // with the size of the padding in the low four bits

  BALEEN_HD u32 padding() const { return flags & 0x0f; }

  // The low half of the number stands where ESP has its sequence number.
  BALEEN_HD void write(u8* at) const {
    put_big_endian(at, index, 4);
    put_big_endian(at + 4, number << 32 | number >> 32, 8);
    for (u32 i = 0; i < salt.size(); ++i) at[12 + i] = salt[i];
    put_big_endian(at + 24, u32{protocol} << 24 | static_cast<u32>(wrapping) << 16 | u32{key_size} << 8 | flags, 4);
  }

  BALEEN_HD static WrapperHeader read(Cursor in) {
    WrapperHeader header{in.be32(), in.be32()};
    header.number |= u64{in.be32()} << 32;
    for (u8& byte : header.salt) byte = in.byte();
    header.protocol = in.byte();
    header.wrapping = static_cast<Wrapping>(in.byte());
    header.key_size = in.byte();
    header.flags = in.byte();
    return header;
  }

  // No two packets of a run have one number. The direction is there so that a packet cannot be sent back as genuine.
  BALEEN_HD GcmNonce nonce(const Endpoints& ends) const {
    GcmNonce bytes{ends.source < ends.destination ? u8{1} : u8{0}};
    put_big_endian(&bytes[4], number, 8);
    return bytes;
  }
};

struct Wrapper {
  static constexpr u32 block_size = 16;
  static constexpr u32 ipv4_checksum_at = 10;

  Secrets secrets;
  Wrapping wrapping = Wrapping::gcm;

  BALEEN_HD u32 tag_size() const { return wrapping == Wrapping::gcm ? block_size : 0; }
  BALEEN_HD AesMode block_mode() const { return wrapping == Wrapping::cbc ? AesMode::cbc : AesMode::ecb; }
  BALEEN_HD static u32 length_at(const PacketVisit& packet) { return packet.ends().ip_version == 4 ? 2 : 4; }

  BALEEN_HD bool wrap(PacketVisit& packet, const Salt& salt) const {
    const Bytes plain = packet.ip_payload();
    const Endpoints& ends = packet.ends();
    const u32 size = wrapping == Wrapping::gcm ? plain.size() : round_up(plain.size(), block_size);
    const auto field = [&](u32 at) { return Cursor{packet.ip_header().from(at)}.be16(); };
    const u32 flags = (size - plain.size()) | (field(length_at(packet)) == 0 ? WrapperHeader::had_no_length : 0) |
                      (ends.ip_version == 4 && field(ipv4_checksum_at) == all_ones ? WrapperHeader::had_all_ones : 0);
    const WrapperHeader header{
        secrets.index_of(salt, ends),      packet.decoded().number, salt, ends.protocol, wrapping,
        static_cast<u8>(secrets.key_size), static_cast<u8>(flags)};
    const AesKey key = secrets.key_of(salt, header.index, ends);
    return packet.rewrite_ip_payload(ip_protocol::esp, WrapperHeader::size + size + tag_size(), [&](Span<u8> room) {
      header.write(room.data());
      const Span<u8> body = room.slice(WrapperHeader::size, size);
      if (wrapping != Wrapping::gcm) return encrypt_blocks(key, header, plain, body);
      const AesBlock tag = gcm_seal(key, header.nonce(ends), room.first(WrapperHeader::size), plain, body.data());
      Team{}.copy(body.end(), tag.view());
      return true;
    });
  }

  BALEEN_HD bool unwrap(PacketVisit& packet) const {
    Cursor in{packet.ip_payload()};
    const Bytes header_bytes = in.take(WrapperHeader::size);
    const Bytes body = in.take(in.rest.size() - tag_size());
    const WrapperHeader header = WrapperHeader::read({header_bytes});
    if (in.overrun || header.wrapping != wrapping || header.key_size != secrets.key_size ||
        header.padding() > body.size() || (wrapping == Wrapping::gcm && header.padding() != 0))
      return false;
    const Endpoints& ends = packet.ends();
    const AesKey key = secrets.key_of(header.salt, header.index, ends);
    const bool is_opened =
        packet.rewrite_ip_payload(header.protocol, body.size() - header.padding(), [&](Span<u8> room) {
          if (wrapping != Wrapping::gcm) return decrypt_blocks(key, header, body, room);
          AesBlock tag;
          Team{}.copy(tag.bytes.data(), in.rest);
          return gcm_open(key, header.nonce(ends), header_bytes, body, tag, room.data());
        });
    const u32 ip = packet.decoded().ip_offset;
    return is_opened &&
           ((header.flags & WrapperHeader::had_no_length) == 0 || set_field(packet, ip + length_at(packet), 0)) &&
           ((header.flags & WrapperHeader::had_all_ones) == 0 || set_field(packet, ip + ipv4_checksum_at, all_ones));
  }

  BALEEN_HD static AesBlock iv_of(const AesKey& key, const WrapperHeader& header) {
    return absorb(key, {}, block_of(0, header.number));
  }

  BALEEN_HD bool encrypt_blocks(const AesKey& key, const WrapperHeader& header, Bytes plain, Span<u8> body) const {
    Team{}.copy(body.data(), plain);
    for (u8& byte : body.from(plain.size())) byte = 0;
    return aes_encrypt(key, block_mode(), iv_of(key, header), body, body.data());
  }

  // The room is too short for the padding, so the last block goes aside. Padding other than zeros betrays a wrong key.
  BALEEN_HD bool decrypt_blocks(const AesKey& key, const WrapperHeader& header, Bytes body, Span<u8> room) const {
    const u32 whole = room.size() / block_size * block_size;
    AesBlock last = iv_of(key, header);
    if (!aes_decrypt(key, block_mode(), last, body.first(whole), room.data())) return false;
    if (whole > 0) Team{}.copy(last.bytes.data(), body.slice(whole - block_size, block_size));
    const Bytes rest = body.from(whole);
    if (rest.size() > block_size || !aes_decrypt(key, block_mode(), AesBlock{last}, rest, last.bytes.data()))
      return false;
    Team{}.copy(room.data() + whole, last.view().first(room.size() - whole));
    u32 padding_bits = 0;
    for (const u8 byte : last.view().slice(room.size() - whole, header.padding())) padding_bits |= byte;
    return padding_bits == 0;
  }
};

}  // namespace baleen::cipher
