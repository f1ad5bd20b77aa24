#pragma once

#include "modules/detect/unit.hpp"
#include "proto/http/body.hpp"

namespace baleen {

// Plain bodies are used where they lie. The others are listed for decoding, if a rule wants them.
struct FindBodies {
  static constexpr const char* name = "bodies: find";
  Span<Unit> units;
  FieldSet wanted;
  List<u32> encoded;

  BALEEN_HD void operator()(u32 index) const {
    Unit& unit = units[index];
    const Message& message = unit.message;
    if (unit.kind != Unit::Kind::message || (message.milestones & milestone::body) == 0) return;
    if (message.body.is_plain()) {
      unit.body = message.wire.slice(message.head_size, message.body.size);
    } else if (wanted.has(Field::file_data) || (unit.to_server && wanted.has(Field::http_request_body))) {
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
