#pragma once

#include "baleen/aes.hpp"
#include "baleen/module.hpp"

namespace baleen::cipher {

using Salt = std::array<u8, 12>;

BALEEN_HD inline void put_big_endian(u8* at, u64 value, u32 size) {
  BALEEN_UNROLL
  for (u32 i = 0; i < size; ++i) at[i] = static_cast<u8>(value >> 8 * (size - 1 - i));
}

BALEEN_HD inline AesBlock block_of(u64 high, u64 low) {
  AesBlock block;
  put_big_endian(&block.bytes[0], high, 8);
  put_big_endian(&block.bytes[8], low, 8);
  return block;
}

// The form of a zero checksum that no rewriting gives back.
constexpr u32 all_ones = 0xffff;

BALEEN_HD inline bool set_field(PacketVisit& packet, u32 at, u32 value) {
  return packet.edit_frame([&](Span<u8> frame) { put_big_endian(&frame[at], value, 2); });
}

// One step of a CBC-MAC.
BALEEN_HD BALEEN_OUTLINE inline AesBlock absorb(const AesKey& key, AesBlock state, const AesBlock& block) {
  BALEEN_UNROLL
  for (u32 i = 0; i < 16; ++i) state.bytes[i] ^= block.bytes[i];
  return key.encrypt_block(state);
}

// Derives all that is particular to a connection from the key file's secret, by CBC-MACs of fixed length. Each packet
// derives its own, so no state is kept, and a flow's packets are ciphered side by side.
struct Secrets {
  // An index has it, and so the two derivations never share a first block.
  static constexpr u32 index_bit = 1U << 31;

  AesKey master;
  u32 key_size = 16;

  // Stands for the protocol and the ports, which a wrapper hides. It is the same both ways.
  BALEEN_HD u32 index_of(const Salt& salt, const Endpoints& ends) const {
    AesBlock block;
    block.bytes[1] = ends.protocol;
    put_big_endian(&block.bytes[2], lesser(ends.source_port, ends.destination_port), 2);
    put_big_endian(&block.bytes[4], greater(ends.source_port, ends.destination_port), 2);
    for (u32 i = 6; i < 16; ++i) block.bytes[i] = salt[i - 6];
    return Cursor{absorb(master, {}, block).view()}.be32() | index_bit;
  }

  BALEEN_HD AesKey key_of(const Salt& salt, u32 index, const Endpoints& ends) const {
    AesBlock block;
    put_big_endian(&block.bytes[0], index | index_bit, 4);
    for (u32 i = 4; i < 16; ++i) block.bytes[i] = salt[i - 4];
    const Address lower = lesser(ends.source, ends.destination);
    const Address higher = greater(ends.source, ends.destination);
    block = absorb(master, absorb(master, {}, block), block_of(lower.high, lower.low));
    block = absorb(master, block, block_of(higher.high, higher.low));
    const AesBlock first = absorb(master, block, block_of(key_size, 0));
    if (key_size == 16) return AesKey{first};
    const std::array<AesBlock, 2> both{first, absorb(master, block, block_of(key_size, 1))};
    return AesKey{Bytes{reinterpret_cast<const u8*>(&both), key_size}};
  }
};

}  // namespace baleen::cipher
