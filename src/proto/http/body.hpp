#pragma once

#include "proto/http/inflate.hpp"
#include "proto/http/syntax.hpp"

namespace baleen::http {

// Undoes a body's chunking and content codings.
class BodyDecoder {
 public:
  BALEEN_HD BodyDecoder(const HttpSettings& settings, Heap heap, Tally tally, Team team)
      : settings_{settings}, heap_{heap}, tally_{tally}, team_{team} {}

  BALEEN_HD Bytes unframed(const Message& message) const {
    const Bytes body = message.wire.from(message.head_size);
    return message.body.chunked ? dechunk(body, message.body.size) : body.first(message.body.size);
  }

  BALEEN_HD Bytes decode(const Message& message, Bytes body, u32 limit, bool& is_corrupt) const {
    const BodyLayout& layout = message.body;
    const bool is_last = (message.milestones & milestone::complete) != 0;
    for (u32 layer = 0; layer < 2 && layout.codings[layer] != ContentCoding::identity; ++layer) {
      const ContentCoding coding = layer < settings_.decompress_layers ? layout.codings[layer] : ContentCoding::unknown;
      Counter fault = Counter::http_body_undecodable;
      if (coding != ContentCoding::unknown) body = decompress(coding, body, limit, fault);
      if (is_last && team_.leads() && fault != Counter::none) tally_.add(fault);
      is_corrupt = fault == Counter::http_body_undecodable && coding != ContentCoding::unknown;
      if (fault == Counter::http_body_undecodable) break;
    }
    return body;
  }

 private:
  template <class T>
  BALEEN_HD T* allocate(u32 count) const {
    return team_.once([&] { return heap_.allocate<T>(count); });
  }

  // The parser has checked the framing of these `size` bytes.
  BALEEN_HD Bytes dechunk(Bytes wire, u32 size) const {
    u8* body = allocate<u8>(size);
    u32 written = 0;
    while (body != nullptr && written < size && !wire.empty()) {
      const Bytes line = take_line(wire);
      if (line.empty()) continue;
      const Bytes chunk = wire.first(static_cast<u32>(lesser<u64>(chunk_size_of(line), size - written)));
      team_.copy(body + written, chunk);
      written += chunk.size();
      wire = wire.from(chunk.size());
      if (written < size) take_line(wire);
    }
    team_.meet();
    return {body, written};
  }

  // A body that is not compressed after all is inspected as it is.
  BALEEN_HD Bytes decompress(ContentCoding coding, Bytes body, u32 limit, Counter& fault) const {
    const auto room = static_cast<u32>(lesser<u64>(limit, inflation::highest_ratio * body.size()));
    auto* tables = allocate<InflateTables>(1);
    u8* output = allocate<u8>(room);
    constexpr u32 shortest_to_share = 128;
    const u32 mark_count = team_.size > 1 && body.size() >= shortest_to_share ? inflation::TeamDecoder::most_marks : 0;
    u16* marks = allocate<u16>(mark_count);
    if (tables == nullptr || output == nullptr || marks == nullptr) return {};
    const Inflated result = inflate(coding == ContentCoding::gzip ? Compression::gzip : Compression::deflate, body,
                                    {output, room}, *tables, team_, {marks, mark_count});
    team_.meet();
    if (result.end == InflateEnd::corrupt) return result.size == 0 ? body : Bytes{output, result.size};
    fault = result.end == InflateEnd::output_full ? Counter::http_body_truncated : Counter::none;
    return {output, result.size};
  }

  const HttpSettings& settings_;
  Heap heap_;
  Tally tally_;
  Team team_;
};

}  // namespace baleen::http
