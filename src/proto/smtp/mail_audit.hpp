#pragma once

#include "base/base64.hpp"
#include "proto/dialogue/dialogue.hpp"
#include "proto/smtp/fields.hpp"

namespace baleen::smtp {

// What is odd about a mail that can be read all the same. It does nothing unless some event of SMTP is asked for.
class MailAudit {
 public:
  BALEEN_HD MailAudit(Dialogue& talk, const Transaction& mail) : talk_{talk}, mail_{mail} {}

  // Only these events have every byte of a mail looked at.
  BALEEN_HD void read(Bytes bytes, bool is_content) {
    if (talk_.wants_event(Event::mime_long_line) || talk_.wants_event(Event::mime_long_enc_line) ||
        talk_.wants_event(Event::mime_invalid_base64) || talk_.wants_event(Event::mime_invalid_qp))
      read_lines(bytes, is_content);
  }

  BALEEN_HD void begin_content(ContentCoding coding) {
    if (talk_.wants_events()) state().coding = coding;
  }

  BALEEN_HD void take_header(Bytes name, bool is_own) {
    constexpr u32 longest_name = 75;
    if (name.size() > longest_name) raise(Event::mime_long_header_name);
    if (is_own) count(&State::headers, 100, Event::mime_max_headers);
  }
  BALEEN_HD void take_boundary() { count(&State::boundaries, 100, Event::mime_max_boundaries); }
  BALEEN_HD void take_attachment() { count(&State::attachments, 100, Event::mime_max_attachments); }
  BALEEN_HD void take_url() { count(&State::urls, 1000, Event::mime_max_urls); }

 private:
  static constexpr u32 longest_line = 998;         // RFC 5322, section 2.1.1
  static constexpr u32 longest_encoded_line = 76;  // RFC 2045, section 6.7

  struct State {
    u32 line_size;
    u16 headers;
    u16 boundaries;
    u16 attachments;
    u16 urls;
    ContentCoding coding;
    u8 escape_left;  // the digits that a `=` awaits
    bool is_padded;
  };

  BALEEN_HD State& state() { return talk_.value(kept::audit).as<State>(); }
  BALEEN_HD void raise(Event event) { talk_.raise(mail_, event, 0); }

  BALEEN_HD void count(u16 State::* member, u32 most, Event event) {
    if (talk_.wants_event(event) && ++(state().*member) > most) raise(event);
  }

  BALEEN_HD BALEEN_OUTLINE void read_lines(Bytes bytes, bool is_content) {
    State& own = state();
    const ContentCoding coding = is_content ? own.coding : ContentCoding::identity;
    for (const u8 byte : bytes) {
      if (byte == '\r') continue;
      if (byte == '\n') {
        if (own.escape_left == 1) raise(Event::mime_invalid_qp);
        own.line_size = own.escape_left = 0;
        own.is_padded = false;
        continue;
      }
      if (++own.line_size == longest_line + 1) raise(Event::mime_long_line);
      if (coding == ContentCoding::identity) continue;
      if (own.line_size == longest_encoded_line + 1) raise(Event::mime_long_enc_line);
      if (coding == ContentCoding::base64) {
        if (own.is_padded && base64_value(byte) < 64) raise(Event::mime_invalid_base64);
        own.is_padded = byte == '=';
      } else if (own.escape_left > 0) {
        if (digit_value(byte) >= 16) raise(Event::mime_invalid_qp);
        --own.escape_left;
      } else if (byte == '=') {
        own.escape_left = 2;
      }
    }
  }

  Dialogue& talk_;
  const Transaction& mail_;
};

}  // namespace baleen::smtp
