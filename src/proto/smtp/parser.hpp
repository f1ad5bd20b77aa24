#pragma once

#include "proto/dialogue/lines.hpp"
#include "proto/smtp/mail_reader.hpp"

namespace baleen::smtp {

// RFC 5321, with pipelining (RFC 2920) and chunks (RFC 3030). A transaction is a mail with its envelope. It is done
// with the reply to its last command.
class Parser {
 public:
  BALEEN_HD BALEEN_OUTLINE u32 read(Dialogue& talk, Bytes unread) {
    if (talk.to_server() && mode_ == Mode::data) return read_data(talk, unread);
    if (talk.to_server() && mode_ == Mode::chunk) return read_chunk(talk, unread);
    const LineReader::Line line = lines_[talk.side()].read(unread, longest_line);
    if (!line.is_new) return line.size;
    talk.to_server() ? read_command(talk, line.text) : read_reply(talk, line.text);
    const Transaction own = current(talk);
    talk.frame(own, talk.to_server() ? field::command_line : field::response_line, line.text);
    if (line.is_cut) talk.raise(own, Event::truncated_line);
    if (talk.transactions_begun() > 0) talk.end_message();
    return line.size;
  }

  BALEEN_HD BALEEN_OUTLINE void cross_gap(Dialogue& talk, u32 missing) {
    lines_[talk.side()] = {};
    if (!talk.to_server() || mode_ == Mode::commands) return;
    if (reads_mime(talk)) reader(talk).cross_gap(missing);
    is_within_line_ = true;
    if (mode_ == Mode::chunk) pass_chunk(talk, missing == 0 ? chunk_left_ : lesser(missing, chunk_left_));
  }

  BALEEN_HD BALEEN_OUTLINE void finish(Dialogue& talk, bool /*is_cut*/) {
    if (talk.to_server() && is_in_mail_) end_mail(talk, false);
  }

 private:
  enum class Mode : u8 { commands, data, chunk };
  enum class Awaited : u8 { other, hello, data, end_of_mail, tls };

  struct Recipients {
    u32 count;
    u32 size;
  };

  static constexpr u32 longest_line = 4 * kib;
  static constexpr u32 awaited_size = 5;  // its kind, and its transaction
  static constexpr u32 most_awaited = kib;

  BALEEN_HD Transaction current(Dialogue& talk) const {
    return has_current_ ? talk.find_by_id(talk.transactions_begun() - 1) : talk.no_transaction();
  }

  BALEEN_HD Transaction current_or_new(Dialogue& talk) {
    if (has_current_) return current(talk);
    has_current_ = true;
    has_envelope_ = false;
    const Transaction fresh = talk.begin();
    if (Memo::Entry& helo = talk.recall(kept::helo); helo.exists()) note(fresh, field::helo, helo.bytes());
    return fresh;
  }

  BALEEN_HD static void note(const Transaction& own, Field field, Bytes value) {
    own.note(field, value);
    own.reach(milestone::body, direction::to_server);
  }

  BALEEN_HD static bool reads_mime(const Dialogue& talk) {
    return talk.is_watched() && talk.option(option::decodes_mime) != 0;
  }
  BALEEN_HD MailReader reader(Dialogue& talk) { return {talk, current(talk), mail_}; }

  // If the server is not heard, the oldest are taken for answered.
  BALEEN_HD BALEEN_OUTLINE void await(Dialogue& talk, Awaited kind) {
    Memo::Entry& queue = talk.value(kept::awaited_replies);
    if (queue.size >= most_awaited * awaited_size) answer_oldest(talk, 0);
    Writer out{talk.memo().extend(queue, awaited_size)};
    out.put(static_cast<u8>(kind));
    out.put_big_endian(talk.transactions_begun() - 1, 4);
  }

  // After DATA or STARTTLS, a client has to wait for the reply (RFC 2920, section 3.1).
  BALEEN_HD BALEEN_OUTLINE void check_turn(Dialogue& talk) const {
    if (!talk.wants_event(Event::invalid_pipelined_sequence) || !has_heard_server_) return;
    const Bytes queue = talk.recall(kept::awaited_replies).bytes();
    const auto latest = static_cast<Awaited>(Cursor{queue.from(queue.size() - awaited_size)}.byte());
    if (latest == Awaited::data || latest == Awaited::tls) talk.raise(current(talk), Event::invalid_pipelined_sequence);
  }

  BALEEN_HD BALEEN_OUTLINE void read_command(Dialogue& talk, Bytes line) {
    const auto is = [&](Bytes word) { return starts_with_nocase(line, word); };
    check_turn(talk);
    if (is_challenged_) {
      is_challenged_ = false;
      return await(talk, Awaited::other);
    }
    if ((is(literal<"QUIT">()) || (is(literal<"RSET">()) && !has_current_)) && talk.transactions_begun() > 0)
      return await(talk, Awaited::other);
    if (is(literal<"BDAT">())) return begin_chunk(talk, line.from(4));
    if (is_in_mail_ && (is(literal<"MAIL">()) || is(literal<"RSET">()))) end_transaction(talk, false);
    const Transaction own = current_or_new(talk);
    if (is(literal<"EHLO">()) || is(literal<"HELO">()))
      return read_hello(talk, own, first_word(trim_front(line.from(4))));
    if (is(literal<"STARTTLS">())) return await(talk, Awaited::tls);
    if (is(literal<"DATA">())) {
      mode_ = Mode::data;
      is_within_line_ = has_data_ = false;
      begin_mail(talk);
      return await(talk, Awaited::data);
    }
    if (is(literal<"RSET">())) {
      own.close();
      has_current_ = false;
    } else if (is(literal<"MAIL FROM">()) || is(literal<"RCPT TO">())) {
      const Field field = is(literal<"MAIL">()) ? field::mail_from : field::recipient;
      if (field == field::mail_from && own.notes().has(field)) talk.raise(own, Event::duplicate_fields);
      const Bytes address = first_word(trim_front(line.from(find_byte(line, ':') + 1)));
      note(own, field, address);
      if (field == field::recipient) count_recipient(talk, own, address);
      has_envelope_ = true;
    }
    await(talk, Awaited::other);
  }

  BALEEN_HD static void count_recipient(Dialogue& talk, const Transaction& own, Bytes address) {
    constexpr u32 most_recipients = 1000;
    constexpr u32 most_bytes = 64 * kib;
    auto& recipients = own.own<Recipients>();
    if (++recipients.count > most_recipients) talk.raise(own, Event::too_many_recipients);
    recipients.size += address.size();
    if (recipients.size > most_bytes) talk.raise(own, Event::max_rcpt_size_exceeded);
  }

  BALEEN_HD void read_hello(Dialogue& talk, const Transaction& own, Bytes name) {
    if (talk.recall(kept::helo).exists()) talk.raise(own, Event::duplicate_fields);
    if (!equal(name, talk.recall(kept::helo).bytes())) {
      talk.remember(kept::helo, 0, name);
      note(own, field::helo, name);
    }
    await(talk, Awaited::hello);
  }

  BALEEN_HD void begin_mail(Dialogue& talk) {
    if (!is_in_mail_ && reads_mime(talk)) reader(talk).begin();
    is_in_mail_ = true;
  }

  BALEEN_HD void end_mail(Dialogue& talk, bool is_whole) {
    if (is_in_mail_ && reads_mime(talk)) reader(talk).end(is_whole);
    is_in_mail_ = false;
    mode_ = Mode::commands;
  }

  BALEEN_HD void end_transaction(Dialogue& talk, bool is_whole) {
    end_mail(talk, is_whole);
    current(talk).close();
    has_current_ = false;
  }

  BALEEN_HD void submit(Dialogue& talk) {
    end_mail(talk, true);
    current(talk).reach(milestone::body, direction::to_server);
    await(talk, Awaited::end_of_mail);
    has_current_ = false;
    talk.end_message();
  }

  BALEEN_HD void pass_on(Dialogue& talk, Bytes bytes) {
    talk.frame(current(talk), field::data, bytes);
    if (reads_mime(talk)) reader(talk).read(bytes);
  }

  // Up to the next line that starts with a dot, which either ends the mail or is doubled.
  BALEEN_HD u32 read_data(Dialogue& talk, Bytes unread) {
    if (!has_data_) check_turn(talk);
    has_data_ = true;
    if (!is_within_line_ && unread[0] == '.') {
      const Bytes start = unread.first(3);
      if (start.size() < 3 && starts_with(literal<".\r">(), start)) return 0;
      const u32 end_size = start[1] == '\n' ? 2 : (equal(start, literal<".\r\n">()) ? 3 : 0);
      if (end_size != 0) submit(talk);
      if (end_size == 0 && reads_mime(talk)) reader(talk).add_to_digest(start.first(1));
      is_within_line_ = true;
      return greater(end_size, 1U);
    }
    const Bytes lines = unread.first(talk.helpers().find_line_feed_before(unread, '.') + 1);
    is_within_line_ = lines.back() != '\n';
    pass_on(talk, lines);
    return lines.size();
  }

  BALEEN_HD void begin_chunk(Dialogue& talk, Bytes arguments) {
    const Transaction own = current_or_new(talk);
    const Bytes digits = first_word(trim_front(arguments));
    const u64 size = http::first_number(digits, 10);
    const Bytes marker = trim(trim_front(arguments).from(digits.size()));
    is_last_chunk_ = equal_nocase(marker, literal<"LAST">());
    const bool is_malformed =
        size == http::not_a_number || !is_digit(digits[0]) || (!marker.empty() && !is_last_chunk_);
    if (is_malformed || size > max_u32) {
      talk.raise(own, Event::invalid_bdat);
      return await(talk, Awaited::other);
    }
    chunk_left_ = static_cast<u32>(size);
    mode_ = Mode::chunk;
    begin_mail(talk);
    pass_chunk(talk, 0);
  }

  BALEEN_HD u32 read_chunk(Dialogue& talk, Bytes unread) {
    const Bytes bytes = unread.first(chunk_left_);
    pass_on(talk, bytes);
    pass_chunk(talk, bytes.size());
    return bytes.size();
  }

  BALEEN_HD void pass_chunk(Dialogue& talk, u32 size) {
    chunk_left_ -= size;
    if (chunk_left_ > 0) return;
    mode_ = Mode::commands;
    is_last_chunk_ ? submit(talk) : await(talk, Awaited::other);
  }

  BALEEN_HD BALEEN_OUTLINE void read_reply(Dialogue& talk, Bytes line) {
    constexpr u32 ready = 220;
    constexpr u32 challenge = 334;
    constexpr u32 closing = 421;
    const ReplyLine reply = ReplyLine::of(line);
    if (reply.code == 0) return talk.raise(current(talk), Event::invalid_reply);
    if (!reply.is_last) return;
    const bool is_awaited = talk.recall(kept::awaited_replies).size > 0;
    is_challenged_ = reply.code == challenge;
    if (!has_heard_server_) {
      has_heard_server_ = true;
      if (reply.code == ready || !is_awaited) return;
      talk.raise(current(talk), Event::no_server_welcome_message);
    }
    if (is_awaited) return answer_oldest(talk, reply.code);
    if (reply.code != closing && has_current_) talk.raise(current(talk), Event::unable_to_match_reply_with_request);
  }

  // The code is 0 if the reply was not seen.
  BALEEN_HD BALEEN_OUTLINE void answer_oldest(Dialogue& talk, u32 code) {
    constexpr u32 ready = 220;
    Memo::Entry& queue = talk.recall(kept::awaited_replies);
    Cursor in{queue.bytes()};
    const auto kind = static_cast<Awaited>(in.byte());
    const u32 id = in.be32();
    const bool is_current = has_current_ && id + 1 == talk.transactions_begun();
    talk.memo().drop_front(queue, awaited_size);
    const Transaction own = talk.find_by_id(id);
    if (kind == Awaited::end_of_mail) own.close();
    if (kind == Awaited::hello && code / 100 == 2 && is_current && has_envelope_) end_transaction(talk, false);
    if (kind == Awaited::tls && code == ready && queue.size > 0 &&
        static_cast<Awaited>(queue.bytes()[0]) == Awaited::tls)
      talk.raise(own, Event::failed_protocol_change);
    if (kind == Awaited::tls && code == ready) talk.hand_on();
    if (kind == Awaited::tls && code > ready) talk.raise(own, Event::tls_rejected);
    if (kind != Awaited::data || code < 400) return;
    talk.raise(own, Event::data_command_rejected);
    if (is_current && mode_ == Mode::data) end_transaction(talk, !has_data_);
  }

  LineReader lines_[2];
  MailReader::State mail_;
  u32 chunk_left_;
  Mode mode_;
  bool has_current_;  // the latest transaction takes the next command
  bool has_envelope_;
  bool is_in_mail_;
  bool has_data_;
  bool is_within_line_;
  bool is_last_chunk_;
  bool has_heard_server_;
  bool is_challenged_;  // the next line is a credential, whatever it looks like
};

}  // namespace baleen::smtp
