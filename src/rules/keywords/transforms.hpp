#pragma once

#include "base/ascii.hpp"
#include "base/base64.hpp"
#include "base/image.hpp"

namespace baleen {

struct Transform {
  enum class Kind : u8 {
    dot_prefix,
    to_lowercase,
    to_uppercase,
    strip_whitespace,
    compress_whitespace,
    url_decode,
    header_lowercase,
    strip_pseudo_headers,
    exclusive_or,
    // These are in message_transforms.hpp.
    from_base64,
    capture,
    md5,
    sha1,
    sha256,
    gunzip,
    zlib_inflate,
    domain,
    public_suffix,
  };

  // No simple transform adds more bytes than this.
  static constexpr u32 growth = 1;

  Kind kind;
  Base64Mode mode = Base64Mode::rfc4648;
  u32 offset = 0;
  u32 size = 0;    // the most to decode or to inflate; 0 for all
  Ref<u32> words;  // a regular expression's program, or a word for each byte of a key

  BALEEN_HD static constexpr bool is_simple(Kind which) { return which < Kind::from_base64; }

  BALEEN_HD void apply_simple(Image image, Bytes text, Writer& out) const {
    if (kind == Kind::url_decode) return decode_url(text, out);
    if (kind == Kind::header_lowercase || kind == Kind::strip_pseudo_headers) return rewrite_headers(text, out);
    if (kind == Kind::exclusive_or) {
      for (u32 at = 0; at < text.size(); ++at) out.put(static_cast<u8>(text[at] ^ image[words][at % words.count]));
      return;
    }
    if (kind == Kind::dot_prefix) out.put('.');
    bool after_space = false;
    for (const u8 byte : text) {
      const bool dropped =
          is_space(byte) && (kind == Kind::strip_whitespace || (kind == Kind::compress_whitespace && after_space));
      after_space = is_space(byte);
      if (dropped) continue;
      out.put(kind == Kind::to_lowercase ? to_lower(byte) : (kind == Kind::to_uppercase ? to_upper(byte) : byte));
    }
  }

 private:
  BALEEN_HD static void decode_url(Bytes text, Writer& out) {
    for (u32 at = 0; at < text.size(); ++at) {
      const bool escaped =
          text[at] == '%' && at + 2 < text.size() && digit_value(text[at + 1]) < 16 && digit_value(text[at + 2]) < 16;
      if (escaped) {
        out.put(static_cast<u8>(digit_value(text[at + 1]) * 16 + digit_value(text[at + 2])));
        at += 2;
      } else {
        out.put(text[at] == '+' ? u8{' '} : text[at]);
      }
    }
  }

  BALEEN_HD void rewrite_headers(Bytes text, Writer& out) const {
    u32 line = 0;
    bool in_name = true;
    for (u32 at = 0; at < text.size(); ++at) {
      const u8 byte = text[at];
      if (kind == Kind::header_lowercase) {
        out.put(in_name ? to_lower(byte) : byte);
      } else if (text[line] != ':') {
        out.put(byte);
      }
      in_name = byte == '\n' || (in_name && byte != ':');
      if (byte == '\n') line = at + 1;
    }
  }
};

}  // namespace baleen
