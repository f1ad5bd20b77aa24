#pragma once

#include "modules/detect/unit.hpp"
#include "proto/dialogue/joining.hpp"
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
  u64* in_dialogues;  // how many of those

  BALEEN_HD void operator()(u32 index) const {
    Unit& unit = units[index];
    const Message& message = unit.message;
    if (unit.kind != Unit::Kind::message) return;
    labels.push(u64{static_cast<u32>(unit.protocol) * 2 + (unit.to_server ? 1 : 0)} << 32 | index);
    if (is_dialogue(unit.protocol)) return list_body(index);
    if ((message.milestones & milestone::body) == 0) return;
    if (message.body.is_plain()) {
      unit.body = message.wire.slice(message.head_size, message.body.size);
    } else if (wanted.has_files() || wanted.has(Field::message_anomalies) ||
               (unit.to_server && wanted.has(Field::http_request_body))) {
      encoded.push(index);
    }
  }

  BALEEN_HD void list_body(u32 index) const {
    Unit& unit = units[index];
    const Field field = unit.message.body_field;
    if (field == Field::count || unit.message.body.is_plain()) return;
    if (field == Field::file_data ? wanted.has_files() || wanted.has(Field::http_request_body) ||
                                        (unit.protocol == AppProtocol::http2 && wanted.has(Field::message_anomalies))
                                  : wanted.has(field)) {
      encoded.push(index);
      add_to(in_dialogues, 1);
    } else {
      unit.body = {};
    }
  }
};

struct JoinBodies {
  static constexpr const char* name = "bodies: join";
  Span<Unit> units;
  Span<const u32> encoded;
  Heap heap;

  BALEEN_HD void operator()(u32 i, Team team) const {
    Unit& unit = units[encoded[i]];
    if (!is_dialogue(unit.protocol)) return;
    const Bytes body = dialogue::join_body(unit.message.body, unit.body, heap, team);
    team.meet();
    if (team.leads()) unit.body = body;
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
    const bool is_joined = is_dialogue(unit.protocol);
    if (is_joined && unit.protocol != AppProtocol::http2) return;
    const http::BodyDecoder decoder{settings, heap, tally, team};
    const u32 limit =
        is_joined ? BodyLimits::highest_limit : (unit.to_server ? settings.request : settings.response).limit;
    bool is_corrupt = false;
    const Bytes body =
        decoder.decode(unit.message, is_joined ? unit.body : decoder.unframed(unit.message), limit, is_corrupt);
    team.meet();
    if (!team.leads()) return;
    unit.body = body;
    if (is_corrupt) unit.message.marks |= mark::corrupt;
  }
};

}  // namespace baleen
