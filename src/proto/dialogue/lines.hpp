#pragma once

#include "exec/parallel.hpp"
#include "proto/http/syntax.hpp"

namespace baleen {

// The line feed before the first line that starts with a byte, or else the text's size. Where that byte is rare, as a
// dot or a dash is in base64, a lone thread of a GPU passes 64 bytes in about the time that find_bytes takes for 8.
BALEEN_HD BALEEN_OUTLINE inline u32 find_line_feed_before(Bytes text, u8 first) {
  constexpr u32 step = 8;
  constexpr u32 bytes_ahead = 512;
  const u8 pair[] = {'\n', first};
  const AlignedWords words{text};
  for (u32 index = 0; index < words.size(); index += step) {
    if (8 * index + bytes_ahead < text.size()) prefetch(text[8 * index + bytes_ahead]);
    u64 marks = 0;
    BALEEN_UNROLL
    for (u32 i = 0; i < step; ++i) marks |= equal_bytes(words[lesser(index + i, words.size() - 1)], first, 0);
    if (marks == 0) continue;
    const Bytes passed = text.first(8 * (index + step) - words.skew());
    const u32 found = find_bytes(passed, {pair, 2}, false, index == 0 ? 0 : 8 * index - words.skew() - 1);
    if (found < passed.size()) return found;
  }
  return text.size();
}

// Cuts one side of a stream into lines. One that is too long is given cut short, and its rest is passed over.
class LineReader {
 public:
  struct Line {
    u32 size = 0;  // to take; 0 while it has not all come
    bool is_new = false;
    bool is_cut = false;
    Bytes text;  // without its end
  };

  BALEEN_HD Line read(Bytes unread, u32 longest) {
    const Bytes searched = unread.first(is_passing_ ? max_u32 : longest + 1);
    const u32 line_feed = find_byte(searched, '\n', searched_);
    const bool ends = line_feed < searched.size();
    searched_ = 0;
    if (is_passing_) {
      is_passing_ = !ends;
      return {lesser(line_feed + 1, searched.size())};
    }
    if (ends) return {line_feed + 1, true, false, http::without_line_end(unread.first(line_feed + 1))};
    is_passing_ = searched.size() > longest;
    if (!is_passing_) searched_ = searched.size();
    return is_passing_ ? Line{longest, true, true, unread.first(longest)} : Line{};
  }

 private:
  u32 searched_;  // so that a line which comes byte by byte is searched once
  bool is_passing_;
  BALEEN_FILL_TO(u32);
};

// The code that starts a line of a reply in FTP or SMTP.
struct ReplyLine {
  u32 code = 0;  // 0 if it has none
  bool is_last = false;

  BALEEN_HD static ReplyLine of(Bytes text) {
    if (text.size() < 3 || !is_digit(text[0]) || !is_digit(text[1]) || !is_digit(text[2])) return {};
    if (text.size() > 3 && text[3] != ' ' && text[3] != '-') return {};
    return {digit_value(text[0]) * 100 + digit_value(text[1]) * 10 + digit_value(text[2]),
            text.size() == 3 || text[3] == ' '};
  }
};

}  // namespace baleen
