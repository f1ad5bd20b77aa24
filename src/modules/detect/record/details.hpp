#pragma once

#include <cstring>

#include "exec/parallel.hpp"
#include "flow/flow_batch.hpp"
#include "proto/app_protocol.hpp"

namespace baleen {

// The runs of bytes that an event can bring along.
enum class Part : u8 {
  request,   // HTTP: the head. TLS: the client's handshake records. DNS: the message. A dialogue: its notes
  response,  // HTTP: the head, and perhaps more. TLS: the server's
  body,      // decoded
  payload,
  gaps,  // a Gap for each that may lie in the payload
  frame,
  ethernet,    // a LinkAddresses
  flowbits,    // and then the flowints
  set_values,  // a match's SetValues
  flow,        // a FlowSummary
  contexts,    // the entry that each of the rule's lookups with a context found. They are written in place
  count,
};

constexpr u32 part_count = static_cast<u32>(Part::count);

struct Facts {
  u64 payload_position = 0;   // in its stream
  u32 response_size = 0;      // as sent, with its head, and as far as it was seen
  u32 body_size = 0;          // decoded
  bool response_cut = false;  // by the body limit or a gap
  bool has_file = false;      // in a dialogue
  bool body_is_open = false;
  bool body_cut = false;
  bool body_has_gap = false;
  AppProtocol first_protocol = AppProtocol::unknown;  // if another has followed it
};

// What the logs say of an event beyond its header. On the device the parts lie all over. They come back packed: a
// Header, and then each part, padded so that any type may be read from it.
struct Details {
  static constexpr u32 alignment = 8;

  struct Header {
    Facts facts;
    u32 sizes[part_count];
  };
  static_assert(sizeof(Header) % alignment == 0);

  Facts facts;
  Bytes parts[part_count];

  BALEEN_HD Bytes& operator[](Part part) { return parts[static_cast<u32>(part)]; }
  BALEEN_HD Bytes operator[](Part part) const { return parts[static_cast<u32>(part)]; }

  template <class T>
  BALEEN_HD void set(Part part, Span<const T> items) {
    (*this)[part] = {reinterpret_cast<const u8*>(items.data()), static_cast<u32>(items.size() * sizeof(T))};
  }

  template <class T>
  Span<const T> items(Part part) const {
    return {reinterpret_cast<const T*>((*this)[part].data()), static_cast<u32>((*this)[part].size() / sizeof(T))};
  }

  BALEEN_HD u32 packed_size() const {
    u32 size = sizeof(Header);
    for (const Bytes part : parts) size += round_up(part.size(), alignment);
    return size;
  }

  BALEEN_HD void pack(u8* target, Team team) const {
    auto* header = reinterpret_cast<Header*>(target);
    if (team.leads()) header->facts = facts;
    target += sizeof(Header);
    for (u32 i = 0; i < part_count; ++i) {
      if (team.leads()) header->sizes[i] = parts[i].size();
      if (i != static_cast<u32>(Part::contexts)) team.copy(target, parts[i]);
      target += round_up(parts[i].size(), alignment);
    }
  }

  // There is room. Gives where it starts.
  BALEEN_HD u32 append_to(const List<u8>& bytes, Team team) const {
    const auto at = static_cast<u32>(team.from_leader(team.leads() ? fetch_add(bytes.count, packed_size()) : 0));
    pack(bytes.room.data() + at, team);
    return at;
  }

  static Details unpack(const u8* packed) {
    if (packed == nullptr) return {};
    const auto& header = *reinterpret_cast<const Header*>(packed);
    Details details{header.facts};
    packed += sizeof(Header);
    for (u32 i = 0; i < part_count; ++i) {
      details.parts[i] = {packed, header.sizes[i]};
      packed += round_up(header.sizes[i], alignment);
    }
    return details;
  }
};

}  // namespace baleen
