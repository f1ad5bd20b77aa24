#pragma once

#include "proto/dialogue/transfer_codings.hpp"
#include "proto/message.hpp"

namespace baleen::dialogue {

// Puts a body's pieces together, and undoes a coding of mail. A compressed body stays so.
BALEEN_HD inline Bytes join_body(const BodyLayout& layout, Bytes body, const Heap& heap, Team team) {
  const auto allocate = [&](u32 size) { return team.once([&] { return heap.allocate<u8>(size); }); };
  if (layout.chunked) {
    u8* joined = allocate(layout.size);
    if (joined == nullptr) return {};
    u32 size = 0;
    for (const Bytes piece : Span<const Bytes>{reinterpret_cast<const Bytes*>(body.data()), body.size()}) {
      team.copy(joined + size, piece);
      size += piece.size();
    }
    team.meet();
    body = {joined, size};
  }
  if (layout.codings[0] != ContentCoding::base64 && layout.codings[0] != ContentCoding::quoted_printable) return body;
  u8* room = allocate(mime::decoding_room(body.size()));
  return room == nullptr ? Bytes{} : mime::decode(layout.codings[0], body, room, team);
}

}  // namespace baleen::dialogue
