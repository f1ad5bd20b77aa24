#pragma once

#include "capture/record.hpp"
#include "decode/decode.hpp"

namespace baleen {

// For the host's own look at a frame's outermost layers.
inline Packet decoded(const Record& record) {
  Packet packet{.frame = record.frame.data(),
                .time_us = record.time_us,
                .frame_size = record.frame.size(),
                .wire_size = record.wire_size,
                .link_type = record.link_type};
  decode_layers(packet, {});
  return packet;
}

}  // namespace baleen
