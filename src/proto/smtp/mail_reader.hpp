#pragma once

#include "base/digests.hpp"
#include "proto/dialogue/dialogue.hpp"
#include "proto/dialogue/lines.hpp"
#include "proto/dialogue/transfer_codings.hpp"
#include "proto/http/multipart.hpp"
#include "proto/http/uri.hpp"
#include "proto/smtp/fields.hpp"
#include "proto/smtp/mail_audit.hpp"
#include "proto/smtp/urls.hpp"

namespace baleen::smtp {

// Takes a mail apart (RFC 5322, RFC 2045 and RFC 2046), from pieces that may be cut anywhere. In a body it looks only
// at the lines that start with a dash.
class MailReader {
 public:
  struct State {
    enum class Phase : u8 { headers, content };

    u32 line_size;  // so far, of one that is being gathered
    u16 urls;
    Phase phase;
    ContentCoding coding;
    u8 line_end_size;  // of the line before
    bool is_within_line;
    bool is_gathering;
    bool is_nested;  // the mail's own headers are over
    bool holds_mail;
    bool holds_parts;
    bool ends_with_return;
  };

  BALEEN_HD MailReader(Dialogue& talk, const Transaction& mail, State& state)
      : talk_{talk}, mail_{mail}, state_{state} {}

  BALEEN_HD void begin() {
    state_ = {};
    forget_values();
    talk_.forget(kept::audit);
    mail_.note(field::has_mail, {});
  }

  BALEEN_HD BALEEN_OUTLINE void read(Bytes bytes) {
    add_to_digest(bytes);
    while (!bytes.empty()) {
      const bool was_nested = state_.is_nested;
      bytes = bytes.from(read_some(bytes));
      if (!was_nested) add_to_digest(bytes);
    }
  }

  // As in Suricata, the digest is of the body as it is sent, with its doubled dots.
  BALEEN_HD void add_to_digest(Bytes bytes) { talk_.find_body(whole_key).add(talk_.piece_of(bytes)); }

  // What follows is taken for more of the same part.
  BALEEN_HD void cross_gap(u32 missing) {
    for (u64 key = file_key; key <= whole_key; ++key) talk_.skip(talk_.find_body(key), missing);
    state_.is_gathering = false;
    state_.is_within_line = true;
    talk_.forget(kept::line);
  }

  BALEEN_HD BALEEN_OUTLINE void end(bool is_whole) {
    if (state_.is_gathering) end_line(talk_.recall(kept::line).bytes());
    if (state_.phase == State::Phase::headers) end_header();
    end_part(0, is_whole);
    if (const Body whole = talk_.find_body(whole_key, 0); whole.exists()) {
      const auto digest = md5(talk_.joined(whole));
      if (whole.state().base == 0) mail_.note(field::body_md5, {digest.data(), 16});
      whole.close();
    }
    forget_values();
  }

 private:
  static constexpr u64 file_key = 1;
  static constexpr u64 text_key = 2;  // the same part, held until it is searched for URLs
  static constexpr u64 whole_key = 3;
  static constexpr u32 longest_header = 8 * kib;
  static constexpr u32 longest_boundary = 255;
  static constexpr u32 most_boundary_bytes = 2 * kib;
  static constexpr u32 longest_name = 255;
  static constexpr u32 longest_url = 2 * kib;
  static constexpr u32 most_urls = 2048;  // each is compared with all before it

  BALEEN_HD MailAudit audit() { return {talk_, mail_}; }

  BALEEN_HD void forget_values() {
    for (u8 kind = kept::line; kind <= kept::file_name; ++kind) talk_.forget(kind);
  }

  BALEEN_HD u32 read_some(Bytes bytes) {
    const bool in_content = state_.phase == State::Phase::content;
    if (!state_.is_within_line) {
      state_.is_gathering = !in_content || bytes[0] == '-';
      state_.line_size = 0;
    }
    const u32 line_feed =
        state_.is_gathering ? find_byte(bytes, '\n') : talk_.helpers().find_line_feed_before(bytes, '-');
    const Bytes taken = bytes.first(line_feed + 1);
    audit().read(taken, in_content && !state_.is_gathering);
    for (u64 key = file_key; in_content && key <= text_key; ++key) talk_.find_body(key).add(talk_.piece_of(taken));
    state_.is_within_line = taken.back() != '\n';
    if (state_.is_gathering) gather(taken);
    const bool has_return = taken.size() > 1 ? taken[taken.size() - 2] == '\r' : state_.ends_with_return;
    if (!state_.is_within_line) state_.line_end_size = has_return ? 2 : 1;
    state_.ends_with_return = taken.back() == '\r';
    return taken.size();
  }

  BALEEN_HD void gather(Bytes part) {
    const bool is_whole = state_.line_size == 0 && !state_.is_within_line;
    const u32 room = longest_header - lesser(state_.line_size, longest_header);
    state_.line_size += lesser(part.size(), Body::most_held);
    if (is_whole) return end_line(part.first(longest_header));
    Memo::Entry& line = talk_.value(kept::line);
    talk_.memo().append(line, part.first(room));
    if (state_.is_within_line) return;
    talk_.memo().erase(line);
    end_line(line.bytes());
  }

  BALEEN_HD BALEEN_OUTLINE void end_line(Bytes line) {
    state_.is_gathering = false;
    line = http::without_line_end(line);
    if (starts_with(line, literal<"--">()) && take_delimiter(line.from(2))) return;
    if (state_.phase == State::Phase::content) return;
    if (!line.empty() && is_blank(line[0])) return add_to_header(trim_front(line));
    end_header();
    line.empty() ? begin_content() : add_to_header(line);
  }

  BALEEN_HD void add_to_header(Bytes text) {
    Memo::Entry& header = talk_.value(kept::header);
    constexpr u32 long_header = 2000;
    const u32 room = longest_header - header.size;
    if (header.size + text.size() > long_header) talk_.raise(mail_, Event::mime_long_header_value, 0);
    talk_.memo().append(header, text.first(room));
  }

  BALEEN_HD static Field field_of(Bytes name) {
    Bytes names = literal<"from to cc subject date message-id x-mailer received ">();
    for (auto field = static_cast<u32>(field::from); !names.empty(); ++field) {
      if (equal_nocase(name, first_word(names))) return static_cast<Field>(field);
      names = names.from(first_word(names).size() + 1);
    }
    return Field::count;
  }

  BALEEN_HD BALEEN_OUTLINE void end_header() {
    Memo::Entry& kept_header = talk_.recall(kept::header);
    const Bytes text = kept_header.bytes();
    talk_.memo().clear(kept_header);
    if (find_byte(text, ':') == text.size()) return;
    const http::Header header = http::split_header(text);
    audit().take_header(header.name, !state_.is_nested);
    if (!state_.is_nested) {
      if (talk_.is_logged()) mail_.note(field::header, text);
      if (const Field field = field_of(header.name); field != Field::count) mail_.note(field, header.value);
    }
    if (equal_nocase(header.name, literal<"content-type">())) take_type(header.value);
    if (equal_nocase(header.name, literal<"content-disposition">()))
      take_name(header.value, literal<"filename">(), true);
    if (!equal_nocase(header.name, literal<"content-transfer-encoding">())) return;
    if (starts_with_nocase(header.value, literal<"base64">()) && talk_.option(option::decodes_base64) != 0)
      state_.coding = ContentCoding::base64;
    if (starts_with_nocase(header.value, literal<"quoted-printable">()) &&
        talk_.option(option::decodes_quoted_printable) != 0) {
      state_.coding = ContentCoding::quoted_printable;
    }
  }

  BALEEN_HD void take_type(Bytes value) {
    take_name(value, literal<"name">(), false);
    state_.holds_mail = starts_with_nocase(value, literal<"message/rfc822">());
    const Bytes boundary = http::multipart_boundary(value);
    if (boundary.empty()) return;
    Memo::Entry& open = talk_.value(kept::boundaries);
    if (boundary.size() > longest_boundary || open.size > most_boundary_bytes)
      return talk_.raise(mail_, Event::mime_long_boundary, 0);
    Writer out{talk_.memo().extend(open, 1 + boundary.size())};
    out.put(static_cast<u8>(boundary.size()));
    out.put(boundary);
    state_.holds_parts = true;
    audit().take_boundary();
  }

  // As key=, or as key*= or key*0=, key*1= and so on (RFC 2231). A star after those marks percent escapes.
  BALEEN_HD BALEEN_OUTLINE void take_name(Bytes value, Bytes key, bool overrides) {
    constexpr u32 most_sections = 32;
    if (!contains_nocase(value, key) || (!overrides && talk_.recall(kept::file_name).exists())) return;
    Writer name{talk_.memo().scratch(value.size())};
    const auto take_section = [&](u32 number) {
      u8 letters[16];
      Writer spelling{{letters, sizeof letters}};
      spelling.put(key);
      if (number != max_u32) {
        spelling.put('*');
        spelling.put_decimal(number);
      }
      const u32 before = name.size;
      name.put(http::parameter_of(value, spelling.written()));
      if (name.size > before) return true;
      spelling.put('*');
      Bytes escaped = http::parameter_of(value, spelling.written());
      const u32 after_language = find_byte(escaped, '\'', find_byte(escaped, '\'') + 1) + 1;
      if (before == 0 && after_language <= escaped.size()) escaped = escaped.from(after_language);
      http::percent_decode(escaped, name);
      return name.size > before;
    };
    if (!take_section(max_u32)) {
      for (u32 number = 0; number < most_sections && take_section(number);) ++number;
    }
    if (name.size > longest_name) talk_.raise(mail_, Event::mime_long_filename, 0);
    if (name.size > 0) talk_.remember(kept::file_name, 0, name.written().first(longest_name));
  }

  BALEEN_HD BALEEN_OUTLINE void begin_content() {
    if (!state_.is_nested) {
      mail_.reach(milestone::body, direction::to_server);
      if (talk_.option(option::hashes_body) == 1)
        talk_.open_body(mail_, whole_key, Field::count).state().is_quiet = true;
    }
    const Bytes name = talk_.recall(kept::file_name).bytes();
    talk_.forget(kept::file_name);
    const ContentCoding coding = state_.coding;
    const bool headers_follow = state_.holds_mail && coding == ContentCoding::identity;
    const bool has_urls = talk_.option(option::extracts_urls) != 0 &&
                          (talk_.is_logged() || talk_.wants(field::url) || talk_.wants_event(Event::mime_max_urls));
    if (has_urls && !state_.holds_parts && !headers_follow)
      talk_.open_body(mail_, text_key, Field::count, coding).state().is_quiet = true;
    begin_part(headers_follow ? State::Phase::headers : State::Phase::content);
    audit().begin_content(headers_follow ? ContentCoding::identity : coding);
    if (name.empty() || headers_follow) return;
    audit().take_attachment();
    talk_.open_body(mail_, file_key, Field::file_data, coding).note(Field::file_name, name);
    mail_.note(field::attachment, name);
  }

  BALEEN_HD void begin_part(State::Phase phase) {
    state_.phase = phase;
    state_.is_nested = true;
    state_.coding = ContentCoding::identity;
    state_.holds_mail = state_.holds_parts = false;
  }

  // A delimiter of an outer entity also ends those within it. Where one boundary starts with another, the longer wins.
  BALEEN_HD bool take_delimiter(Bytes text) {
    const Bytes open = talk_.recall(kept::boundaries).bytes();
    u32 size = 0;
    u32 end = 0;
    for (Cursor in{open}; !in.rest.empty();) {
      const Bytes boundary = in.sized(1);
      if (boundary.size() < size || !starts_with(text, boundary)) continue;
      size = boundary.size();
      end = open.size() - in.rest.size();
    }
    if (size == 0) return false;
    const bool closes = starts_with(text.from(size), literal<"--">());
    if (state_.phase == State::Phase::headers) end_header();
    end_part(state_.line_size + state_.line_end_size, true);
    if (closes || end < open.size()) talk_.remember(kept::boundaries, 0, open.first(closes ? end - size - 1 : end));
    talk_.forget(kept::file_name);
    begin_part(closes ? State::Phase::content : State::Phase::headers);
    return true;
  }

  BALEEN_HD BALEEN_OUTLINE void end_part(u32 surplus, bool is_whole) {
    for (u64 key = file_key; key <= text_key; ++key) {
      const Body part = talk_.find_body(key, 0);
      if (!part.exists()) continue;
      part.retract(surplus);
      part.close(is_whole);
      if (key == text_key) find_urls(part);
    }
  }

  BALEEN_HD void find_urls(const Body& part) {
    if (!part.state().is_broken) talk_.count(Counter::dialogue_unparsed, part.state().base);
    Bytes text = talk_.joined(part);
    if (const ContentCoding coding = part.state().coding; coding != ContentCoding::identity) {
      const Span<u8> room = talk_.memo().scratch(mime::decoding_room(text.size()));
      text = room.empty() ? Bytes{} : mime::decode(coding, text, room.data(), {});
    }
    const u32 listed_at = talk_.option(option::url_schemes);
    const Bytes words{talk_.settings().words.data(), static_cast<u32>(talk_.settings().words.size())};
    for_each_url(text, listed_at == 0 ? literal<"http ">() : words.from(listed_at - 1), [&](Bytes whole, Bytes rest) {
      note_url(talk_.option(option::keeps_url_scheme) != 0 ? whole : rest);
    });
  }

  BALEEN_HD BALEEN_OUTLINE void note_url(Bytes url) {
    if (state_.urls == most_urls) return talk_.count(Counter::dialogue_unparsed, url.size());
    ++state_.urls;
    url = url.first(longest_url);
    bool is_known = mail_.state().is_overfull;
    if (!is_known)
      mail_.notes().for_each(field::url, direction::both,
                             [&](Bytes known) { is_known = is_known || equal(known, url); });
    if (is_known) return;
    audit().take_url();
    mail_.note(field::url, url);
    mail_.reach(milestone::body, direction::to_server);
  }

  Dialogue& talk_;
  Transaction mail_;
  State& state_;
};

}  // namespace baleen::smtp
