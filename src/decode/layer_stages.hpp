#pragma once

#include "decode/decode_stages.hpp"

// DecodePackets in three stages, between which packets are sorted by their next header.
namespace baleen {

// The labels hold the kind of that header above the packet's index.
struct LayeredDecoding {
  static constexpr u32 kind_bits = 8;

  DecodePackets whole;
  Span<Cursor> cursors;
};

struct DecodeLinks : LayeredDecoding {
  static constexpr const char* name = "decode: link";
  Span<u16> types;
  Span<u64> by_network;

  BALEEN_HD void operator()(u32 i) const {
    Packet packet = whole.undecoded(i);
    Cursor in{{packet.frame, packet.frame_size}};
    const u16 type = types[i] = decode_shims(in, decode_link(in, packet), packet);
    cursors[i] = in;
    store_whole(&whole.packets[i], packet);
    by_network[i] = u64{!is_ip(type) ? 0U : (type == ether_type::ipv4 ? 1U : 2U)} << 32 | i;
  }
};

struct DecodeNetworks : LayeredDecoding {
  static constexpr const char* name = "decode: network";
  Span<const u16> types;
  Span<u64> labels;  // by network at first, and then by transport

  BALEEN_HD void operator()(u32 rank) const {
    const auto i = static_cast<u32>(labels[rank]);
    Packet packet = whole.packets[i];
    decode_ip(cursors[i], types[i], packet);
    store_whole(&whole.packets[i], packet);
    labels[rank] = u64{packet.layer == Layer::ip ? packet.ends.protocol : 0U} << 32 | i;
  }
};

struct DecodeTransports : LayeredDecoding {
  static constexpr const char* name = "decode: transport";
  Span<const u64> by_transport;

  BALEEN_HD void operator()(u32 rank) const {
    const auto i = static_cast<u32>(by_transport[rank]);
    Packet packet = whole.packets[i];
    decode_ip_payload(cursors[i], packet);
    examine(packet, whole.settings);
    whole.store(i, packet);
  }
};

}  // namespace baleen
