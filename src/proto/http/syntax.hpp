#pragma once

#include "base/search.hpp"
#include "proto/message.hpp"

// The pieces of HTTP/1 (RFC 9112), read as tolerantly as servers and browsers read them.
namespace baleen::http {

constexpr u32 most_headers = 1024;

BALEEN_HD inline Bytes without_line_end(Bytes line) {
  while (!line.empty() && (line.back() == '\n' || line.back() == '\r')) line = line.first(line.size() - 1);
  return line;
}

// Takes a line off the text, and gives it without its end.
BALEEN_HD inline Bytes take_line(Bytes& text) {
  const u32 end = find_byte(text, '\n');
  const Bytes line = text.first(end);
  text = text.from(end + 1);
  return without_line_end(line);
}

struct RequestLine {
  Bytes method;
  Bytes target;  // may hold spaces
  Bytes protocol;
};

BALEEN_HD inline RequestLine split_request_line(Bytes line) {
  const Bytes method = first_word(trim_front(line));
  const Bytes rest = trim(trim_front(line).from(method.size()));
  u32 last_word = rest.size();
  while (last_word > 0 && !is_space(rest[last_word - 1])) --last_word;
  if (last_word == 0) return {method, rest, {}};
  return {method, trim_back(rest.first(last_word)), rest.from(last_word)};
}

struct StatusLine {
  Bytes protocol;
  Bytes code;
  Bytes message;
};

BALEEN_HD inline StatusLine split_status_line(Bytes line) {
  const Bytes protocol = first_word(trim_front(line));
  const Bytes rest = trim_front(trim_front(line).from(protocol.size()));
  const Bytes code = first_word(rest);
  return {protocol, code, trim_front(rest.from(code.size()))};
}

struct Header {
  Bytes name;
  Bytes value;
};

// A line without a colon is a value without a name.
BALEEN_HD inline Header split_header(Bytes line) {
  const u32 colon = find_byte(line, ':');
  if (colon == line.size()) return {{}, trim(line)};
  return {trim(line.first(colon)), trim(line.from(colon + 1))};
}

constexpr u64 not_a_number = max_u64;

// The first run of digits, after any bytes that are none.
BALEEN_HD inline u64 first_number(Bytes text, u32 base) {
  u32 at = 0;
  while (at < text.size() && digit_value(text[at]) >= base) ++at;
  if (at == text.size()) return not_a_number;
  u64 value = 0;
  for (; at < text.size() && digit_value(text[at]) < base; ++at) {
    if (value >> 56 != 0) return not_a_number;
    value = value * base + digit_value(text[at]);
  }
  return value;
}

BALEEN_HD inline u64 chunk_size_of(Bytes line) {
  line = trim_front(line);
  return !line.empty() && digit_value(line[0]) < 16 ? first_number(line, 16) : not_a_number;
}

BALEEN_HD inline ContentCoding coding_of(Bytes token) {
  if (contains_nocase(token, literal<"gzip">())) return ContentCoding::gzip;
  if (contains_nocase(token, literal<"deflate">())) return ContentCoding::deflate;
  const bool compressed = equal_nocase(token, literal<"br">()) || equal_nocase(token, literal<"zstd">()) ||
                          equal_nocase(token, literal<"lzma">()) || equal_nocase(token, literal<"compress">());
  return compressed ? ContentCoding::unknown : ContentCoding::identity;
}

// Calls visit(coding) for each in the list that changes the bytes.
template <class Visit>
BALEEN_HD void for_each_coding(Bytes list, const Visit& visit) {
  for (u32 comma = 0; !list.empty(); list = list.from(comma + 1)) {
    comma = find_byte(list, ',');
    if (const ContentCoding coding = coding_of(trim(list.first(comma))); coding != ContentCoding::identity)
      visit(coding);
  }
}

// As "bytes 0-9/10", where a star may stand for either half (RFC 9110, section 14.4).
BALEEN_HD BALEEN_OUTLINE inline bool is_content_range(Bytes value) {
  const Bytes numbers = trim_front(value.from(first_word(value).size()));
  const Bytes range = numbers.first(find_byte(numbers, '/'));
  const Bytes whole = numbers.from(range.size() + 1);
  const u64 size = first_number(whole, 10);
  if (size == not_a_number && !equal(whole, literal<"*">())) return false;
  const u64 last = first_number(range.from(find_byte(range, '-') + 1), 10);
  return equal(range, literal<"*">()) || (first_number(range, 10) <= last && last < size);
}

BALEEN_HD inline Probe probe_request(Bytes start) {
  Bytes methods = literal<
      "GET PUT POST HEAD TRACE OPTIONS CONNECT DELETE PATCH PROPFIND PROPPATCH MKCOL COPY MOVE LOCK UNLOCK CHECKOUT "
      "UNCHECKOUT CHECKIN UPDATE LABEL REPORT MKWORKSPACE MKACTIVITY MERGE INVALID VERSION-CONTROL "
      "BASELINE-CONTROL ">();
  const Bytes word = first_word(start.first(17));
  if (word.empty()) return start.empty() ? Probe::unsure : Probe::no;
  // Going through the list takes a GPU's thread some ten microseconds.
  if (!is_upper(word.back() & ~0x20) && word.back() != '-') return Probe::no;
  const bool whole = word.size() < start.size();
  while (!methods.empty()) {
    const Bytes method = first_word(methods);
    if (whole && is_blank(start[word.size()]) && equal_nocase(method, word)) return Probe::yes;
    if (!whole && starts_with_nocase(method, word)) return Probe::unsure;
    methods = methods.from(method.size() + 1);
  }
  return Probe::no;
}

BALEEN_HD inline Probe probe_response(Bytes start) {
  const Bytes version = start.first(8);
  const bool fits = starts_with_nocase(literal<"HTTP/1.1">(), version) ||
                    starts_with_nocase(literal<"HTTP/1.0">(), version) ||
                    starts_with_nocase(literal<"HTTP/0.9">(), version);
  if (!fits) return Probe::no;
  return version.size() == 8 ? Probe::yes : Probe::unsure;
}

BALEEN_HD inline Probe probe(Bytes start, bool to_server) {
  return to_server ? probe_request(start) : probe_response(start);
}

// More lenient than a probe, for a flow that is known to be HTTP: any method in capitals will do.
BALEEN_HD inline bool may_start_message(Bytes start, bool to_server) {
  start = trim_front(start);
  if (!to_server) return starts_with_nocase(literal<"HTTP">(), start.first(4));
  u32 size = 0;
  while (size < start.size() && (is_upper(start[size]) || start[size] == '-' || start[size] == '_')) ++size;
  return size == start.size() || is_blank(start[size]) || probe_request(start) != Probe::no;
}

// Of a line end with nothing before it, or 0.
BALEEN_HD inline u32 blank_line_size(Bytes bytes) {
  if (starts_with(bytes, literal<"\r\n">())) return 2;
  return starts_with(bytes, literal<"\n">()) ? 1 : 0;
}

// How many bytes come before the next line that starts a message, where one was due at once.
BALEEN_HD inline u32 surplus_size(Bytes bytes, bool to_server) {
  if (may_start_message(bytes, to_server)) return 0;
  Bytes rest = bytes;
  while (probe(rest, to_server) == Probe::no) take_line(rest);
  return bytes.size() - rest.size();
}

}  // namespace baleen::http
