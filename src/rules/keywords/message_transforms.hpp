#pragma once

#include "base/sha256.hpp"
#include "match/regex/regex_search.hpp"
#include "proto/http/inflate.hpp"
#include "proto/message.hpp"
#include "rules/rule_image.hpp"

namespace baleen {

// The transforms that take too many registers for a stage that every packet goes through.
class MessageTransformer {
 public:
  BALEEN_HD MessageTransformer(const RuleImage& rules, const Extraction& job) : rules_{rules}, job_{job} {}

  BALEEN_HD BALEEN_OUTLINE Bytes apply(const Transform& transform, Bytes text) const {
    using Kind = Transform::Kind;
    const Kind kind = transform.kind;
    if (kind == Kind::from_base64) return decoded(transform, text);
    if (kind == Kind::capture) return captured(rules_.image[transform.words].data(), text);
    if (kind == Kind::md5) return kept(md5(text));
    if (kind == Kind::sha1) return kept(sha1(text));
    if (kind == Kind::sha256) return kept(sha256(text));
    if (kind == Kind::gunzip || kind == Kind::zlib_inflate) return inflated(transform, text);
    const PublicSuffixes::Parts parts = rules_.image[rules_.public_suffixes][0].split(rules_.image, text);
    return kind == Kind::domain ? parts.domain : parts.suffix;
  }

 private:
  template <size_t Size>
  BALEEN_HD Bytes kept(const std::array<u8, Size>& digest) const {
    Writer out{job_.scratch(Size)};
    for (u32 i = 0; i < Size; ++i) out.put(digest[i]);
    return out.written();
  }

  // A text that gives nothing stays as it is. So does one that has no byte to spare after a given size, as in Suricata.
  BALEEN_HD Bytes decoded(const Transform& transform, Bytes text) const {
    Bytes encoded = text.from(transform.offset);
    if (transform.size >= encoded.size()) return text;
    if (transform.size != 0) encoded = encoded.first(transform.size);
    Writer out{job_.scratch(encoded.size())};
    return decode_base64(encoded, transform.mode, out) && out.size > 0 ? out.written() : text;
  }

  // A text in which the group takes nothing stays as it is.
  BALEEN_HD Bytes captured(const u32* program, Bytes text) const {
    for (u32 count = 64; count <= most_regex_frames; count *= 16) {
      const Span<RegexFrame> frames = job_.scratch<RegexFrame>(count);
      if (frames.empty()) return text;
      const RegexOutcome outcome = regex_search(program, text, 0, frames).outcome;
      if (outcome == RegexOutcome::no_match) return text;
      if (outcome == RegexOutcome::out_of_steps) break;
      const RegexFrame& group = frames[0];
      if (outcome == RegexOutcome::match)
        return group.first < group.second ? text.slice(group.first, group.second - group.first) : text;
    }
    job_.tally.add(Counter::regex_limit);
    return text;
  }

  BALEEN_HD Bytes inflated(const Transform& transform, Bytes text) const {
    if (!(transform.kind == Transform::Kind::gunzip ? inflation::has_gzip_magic(text)
                                                    : inflation::has_zlib_header(text)))
      return {};
    const Span<InflateTables> tables = job_.scratch<InflateTables>(1);
    const Span<u8> room =
        job_.scratch(static_cast<u32>(lesser<u64>(transform.size, inflation::highest_ratio * text.size())));
    if (tables.empty() || room.empty()) return {};
    return room.first(inflate(Compression::gzip, text, room, tables[0]).size);
  }

  const RuleImage& rules_;
  const Extraction& job_;
};

}  // namespace baleen
