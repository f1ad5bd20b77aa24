#pragma once

#include "base/sha256.hpp"
#include "crypto/aes_modes.hpp"
#include "crypto/aes_openssl.hpp"
#include "crypto/gcm.hpp"
#include "proto/quic/wire.hpp"

namespace baleen::quic {

using Secret = std::array<u8, 32>;

// RFC 2104, for a key and a text of at most a block each.
BALEEN_HD BALEEN_OUTLINE inline Secret hmac_sha256(Bytes key, Bytes text) {
  constexpr u32 block_size = 64;
  u8 bytes[2 * block_size];
  const auto hash_with = [&](u8 pad, Bytes rest) {
    Writer out{{bytes, sizeof bytes}};
    for (u32 i = 0; i < block_size; ++i) out.put(static_cast<u8>((i < key.size() ? key[i] : 0) ^ pad));
    out.put(rest);
    return sha256(out.written());
  };
  const Secret inner = hash_with(0x36, text);
  return hash_with(0x5c, {inner.data(), 32});
}

// RFC 8446, section 7.1. The first `size` bytes count.
BALEEN_HD BALEEN_OUTLINE inline Secret expand_label(const Secret& secret, Bytes prefix, Bytes label, u8 size) {
  u8 bytes[32];
  Writer info{{bytes, sizeof bytes}};
  info.put_big_endian(size, 2);
  info.put(static_cast<u8>(6 + prefix.size() + label.size()));
  info.put(literal<"tls13 ">());
  info.put(prefix);
  info.put(label);
  info.put_big_endian(1, 2);  // no context, and HKDF's first block
  return hmac_sha256({secret.data(), 32}, info.written());
}

// Anyone can make these from the client's first packet (RFC 9001, section 5).
struct InitialKeys {
  u8 key[16];
  u8 header_key[16];
  u8 nonce[12];

  BALEEN_HD BALEEN_OUTLINE static InitialKeys of(u32 version, Bytes connection_id, bool of_client) {
    const Secret secret = expand_label(hmac_sha256(initial_salt(version), connection_id),
                                       of_client ? literal<"client">() : literal<"server">(), literal<" in">(), 32);
    const Bytes prefix = version == version_2 ? literal<"quicv2">() : literal<"quic">();
    InitialKeys keys{};
    const auto derive = [&](Span<u8> part, Bytes label) {
      Writer{part}.put({expand_label(secret, prefix, label, static_cast<u8>(part.size())).data(), 32});
    };
    derive({keys.key, sizeof keys.key}, literal<" key">());
    derive({keys.header_key, sizeof keys.header_key}, literal<" hp">());
    derive({keys.nonce, sizeof keys.nonce}, literal<" iv">());
    return keys;
  }

  // Gives the frames, or nothing if these are not its keys. The room is as large as the packet.
  BALEEN_HD BALEEN_OUTLINE Bytes open(const LongPacket& packet, Span<u8> room) const {
    constexpr u32 tag_size = 16;
    const Bytes sample = packet.whole.slice(packet.header_size + 4, 16);
    if (sample.size() < 16 || room.size() < packet.whole.size()) return {};
    const auto mask = crypto::quad_as<std::array<u8, 16>>(
        crypto::native::encrypt_block({crypto::load_quad({header_key, 16})}, crypto::load_quad(sample)));
    const auto first = static_cast<u8>(packet.whole[0] ^ (mask[0] & 0x0f));
    const u32 number_size = first % 4 + 1;
    const Span<u8> header = room.first(packet.header_size + number_size);
    Writer{header}.put(packet.whole);
    header[0] = first;
    u8 own_nonce[sizeof nonce];
    Team{}.copy(own_nonce, {nonce, sizeof nonce});
    for (u32 i = 0; i < number_size; ++i)
      own_nonce[sizeof nonce - number_size + i] ^= header[packet.header_size + i] ^= mask[1 + i];
    const Bytes sealed = packet.whole.first(packet.whole.size() - tag_size).from(header.size());
    u8* frames = room.data() + header.size();
    const bool is_sound =
        crypto::native::gcm_open({crypto::load_quad({key, 16})}, crypto::load_quad({own_nonce, sizeof nonce}), header,
                                 sealed, crypto::load_quad(packet.whole.from(packet.whole.size() - tag_size)), frames);
    return {frames, is_sound ? sealed.size() : 0};
  }
};

}  // namespace baleen::quic
