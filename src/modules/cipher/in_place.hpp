#pragma once

#include "modules/cipher/secrets.hpp"

namespace baleen::cipher {

// Ciphers a payload where it lies, under headers that stay in the clear. There is no room for a nonce, so it is made
// of what those headers say.
struct InPlace {
  Secrets secrets;
  AesMode mode = AesMode::ctr;
  bool uses_time = false;  // which a capture keeps, and a link does not

  // Ciphering a header that cannot be read might make it readable, and the other end would then start elsewhere.
  BALEEN_HD static bool takes(const Packet& packet) { return packet.is_well_formed(); }

  BALEEN_HD bool apply(PacketVisit& packet, const Salt& salt, bool encrypts) const {
    const Endpoints& ends = packet.ends();
    const bool has_transport = packet.decoded().layer > Layer::fragment;
    const Bytes text = has_transport ? packet.payload() : packet.ip_payload();
    if (text.empty()) return true;
    const AesKey key = secrets.key_of(salt, secrets.index_of(salt, ends), ends);
    const AesBlock iv = iv_of(key, packet, text.size());
    const auto fill = [&](Span<u8> room) {
      return encrypts ? aes_encrypt(key, mode, iv, text, room.data()) : aes_decrypt(key, mode, iv, text, room.data());
    };
    if (!has_transport) return packet.rewrite_ip_payload(ends.protocol, text.size(), fill);
    // There is no room to note which form of zero a checksum had, so the rarer one stays, valid or not.
    const Layer layer = packet.decoded().layer;
    const u32 checksum_at = packet.decoded().transport_offset + (layer == Layer::tcp ? 16 : 2);
    const bool stays =
        (layer == Layer::tcp || layer == Layer::icmp) && Cursor{packet.frame().from(checksum_at)}.be16() == all_ones;
    return packet.rewrite_payload(text.size(), fill) && (!stays || set_field(packet, checksum_at, all_ones));
  }

  BALEEN_HD AesBlock iv_of(const AesKey& key, const PacketVisit& packet, u32 size) const {
    const Packet& layers = packet.decoded();
    // The numbers of TCP, ESP's sequence number, an echo's, or which fragment it is. UDP has its checksum there.
    u64 numbers = 0;
    if (layers.layer == Layer::fragment) numbers = u64{layers.fragment.id} << 32 | layers.fragment.offset;
    if (layers.layer > Layer::fragment && layers.layer != Layer::udp)
      numbers = Cursor{packet.transport_header().from(4)}.big_endian(layers.layer == Layer::tcp ? 8 : 4);
    const u64 identification = layers.ends.ip_version == 4 ? Cursor{packet.ip_header().from(4)}.be16() : 0;
    const u64 direction = (layers.ends.source < layers.ends.destination ? 0x10000 : 0) | layers.ends.source_port;
    const AesBlock state = absorb(key, {}, block_of(numbers, uses_time ? layers.time_us : 0));
    return absorb(key, state, block_of(identification << 32 | size, direction));
  }
};

}  // namespace baleen::cipher
