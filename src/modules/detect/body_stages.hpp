#pragma once

#include "modules/detect/unit.hpp"
#include "proto/http/body.hpp"

namespace baleen {

// Labels each message with its kind, above its unit's index. Plain bodies are used where they lie, and the others are
// listed for decoding if a rule wants them.
struct FindMessages {
  static constexpr const char* name = "parse: list messages";
  static constexpr u32 kind_bits = 8;
  Span<Unit> units;
  FieldSet wanted;
  List<u64> labels;
  List<u32> encoded;

  BALEEN_HD void operator()(u32 index) const {
    Unit& unit = units[index];
    const Message& message = unit.message;
    if (unit.kind != Unit::Kind::message) return;
    labels.push(u64{static_cast<u32>(unit.protocol) * 2 + (unit.to_server ? 1 : 0)} << 32 | index);
    if ((message.milestones & milestone::body) == 0) return;
    if (message.body.is_plain()) {
      unit.body = message.wire.slice(message.head_size, message.body.size);
    } else if (wanted.has_files() || (unit.to_server && wanted.has(Field::http_request_body))) {
      encoded.push(index);
    }
  }
};

// A team each: bodies take such different paths that they would only wait for each other in a shared warp.
struct DecodeBodies {
  static constexpr const char* name = "bodies: decode";
  HttpSettings settings;
  Span<Unit> units;
  Span<const u32> encoded;
  Heap heap;
  Tally tally;

  BALEEN_HD void operator()(u32 i, Team team) const {
    Unit& unit = units[encoded[i]];
    const Bytes body = http::BodyDecoder{settings, heap, tally, team}.decode(unit.message, unit.to_server);
    if (team.leads()) unit.body = body;
  }
};

}  // namespace baleen
