#pragma once

#include "proto/dialogue/dialogue.hpp"
#include "proto/dialogue/lines.hpp"
#include "proto/ftp/addresses.hpp"
#include "proto/ftp/fields.hpp"

namespace baleen::ftp {

// The control connection (RFC 959). A transaction is a command with its replies, or a reply that nothing asked for.
class Parser {
 public:
  BALEEN_HD BALEEN_OUTLINE u32 read(Dialogue& talk, Bytes unread) {
    const u32 longest = lesser(greater(talk.option(option::longest_line), 32U), 64 * kib);
    const LineReader::Line line = lines_[talk.side()].read(unread, longest);
    if (!line.is_new) return line.size;
    talk.to_server() ? read_command(talk, line) : read_reply(talk, line);
    return line.size;
  }

  BALEEN_HD void cross_gap(Dialogue& talk, u32 /*missing*/) {
    lines_[talk.side()] = {};
    if (!talk.to_server()) open_code_ = 0;
  }

  BALEEN_HD void finish(Dialogue& talk, bool /*is_cut*/) {
    while (!talk.to_server() && unanswered_ > 0) end_exchange(talk.find(), false);
  }

 private:
  struct Exchange {
    u16 port;  // that the command named
    u16 preliminaries;
  };

  BALEEN_HD static Transfer transfer_of(Bytes command) {
    const Bytes names = literal<"RETRSTORAPPESTOUNLSTLISTMLSD">();
    u32 index = 0;
    while (4 * index < names.size() && !equal(command, names.slice(4 * index, 4))) ++index;
    return static_cast<Transfer>(index);
  }

  BALEEN_HD void read_command(Dialogue& talk, const LineReader::Line& line) {
    if (line.text.empty()) return;
    const Bytes word = first_word(line.text);
    const Bytes argument = line.text.from(word.size() + 1);
    u8 letters[16];
    Writer capitals{{letters, sizeof letters}};
    for (const u8 letter : word.first(sizeof letters)) capitals.put(to_upper(letter));
    const Bytes command = capitals.written();

    const Transaction own = talk.begin();
    if (++unanswered_ > talk.option(option::most_transactions)) {
      talk.raise(own, Event::too_many_transactions);
      end_exchange(talk.find(), false);
    }
    own.note(field::command, command);
    if (!argument.empty()) own.note(field::argument, argument);
    if (line.is_cut) {
      own.note(field::command_is_cut, {});
      talk.raise(own, Event::request_command_too_long);
    }
    own.reach(milestone::opening, direction::to_server);
    if (equal(command, literal<"PORT">())) go_active(talk, own, read_plain_address(argument));
    if (equal(command, literal<"EPRT">())) go_active(talk, own, read_extended_address(argument));
    asks_for_tls_ = equal(command, literal<"AUTH">());
    if (const Transfer transfer = transfer_of(command); transfer != Transfer::none)
      announce(talk, own, transfer, argument);
  }

  BALEEN_HD void go_active(Dialogue& talk, const Transaction& own, DataAddress address) {
    data_port_ = own.own<Exchange>().port = address.port;
    const Endpoints ends = talk.ends();
    const bool is_own_host = ends.ip_version == 4 && address.host == static_cast<u32>(ends.source.low);
    if (address.host != 0 && !is_own_host) own.note(field::bounce, {});
  }

  BALEEN_HD void announce(Dialogue& talk, const Transaction& own, Transfer transfer, Bytes name) {
    if (name.empty() && transfer < Transfer::stou) return talk.raise(own, Event::file_without_name);
    if (data_port_ == 0) return talk.raise(own, Event::file_before_port);
    Writer text{talk.memo().scratch(Expectation::longest_text)};
    text.put(static_cast<u8>(transfer));
    if (name.empty() && transfer == Transfer::stou) name = literal<"<stou>">();
    // Of a long path, the end says most about the file.
    text.put(name.from(name.size() - lesser(name.size(), Expectation::longest_text - 1)));
    talk.expect(AppProtocol::ftp_data, data_port_, text.written());
    data_port_ = 0;
  }

  BALEEN_HD void read_reply(Dialogue& talk, const LineReader::Line& line) {
    constexpr u32 passive_mode = 227;
    constexpr u32 extended_passive_mode = 229;
    constexpr u32 security_accepted = 234;
    if (line.text.empty()) return;
    if (unanswered_ == 0) {
      talk.begin();
      unanswered_ = 1;
    }
    const Transaction own = talk.find();
    const ReplyLine reply = ReplyLine::of(line.text);
    const bool has_code = reply.code != 0 && reply.is_last;
    if (has_code) own.note(field::reply_code, line.text.first(3));
    own.note(field::reply, line.text.from(has_code ? 4 : 0));
    if (line.is_cut) {
      own.note(field::reply_is_cut, {});
      talk.raise(own, Event::response_command_too_long);
    }
    // Within a reply of several lines, only its own code ends it.
    if (open_code_ == 0 && !reply.is_last) open_code_ = static_cast<u16>(reply.code);
    if (open_code_ != 0 && !(reply.is_last && reply.code == open_code_)) return;
    open_code_ = 0;
    if (reply.code / 100 == 1) {
      constexpr u32 most_preliminaries = 16;
      if (++own.own<Exchange>().preliminaries > most_preliminaries)
        talk.raise(own, Event::too_many_preliminary_responses);
      return;
    }
    if (reply.code == passive_mode) go_passive(own, read_plain_address(line.text.from(3)));
    if (reply.code == extended_passive_mode)
      go_passive(own, read_extended_address(line.text.from(find_byte(line.text, '(') + 1)));
    if (reply.code == security_accepted && asks_for_tls_) talk.hand_on();
    if (const u16 port = own.own<Exchange>().port; port != 0) note_port(own, port, true);
    end_exchange(own, true);
  }

  BALEEN_HD void go_passive(const Transaction& own, DataAddress address) {
    data_port_ = address.port;
    note_port(own, address.port, false);
  }

  BALEEN_HD static void note_port(const Transaction& own, u16 port, bool is_active) {
    if (port != 0) own.note_number(field::data_port, port, 2);
    own.note_number(field::is_active, is_active ? 1 : 0, 1);
  }

  BALEEN_HD void end_exchange(const Transaction& own, bool was_answered) {
    // A greeting answers no command, so only the log has it as received.
    own.note_number(field::was_answered, was_answered ? 1 : 0, 1,
                    own.notes().has(field::command) ? direction::both : direction::to_server);
    own.reach(milestone::head, direction::both);
    own.close();
    --unanswered_;
  }

  LineReader lines_[2];
  u32 unanswered_;
  u16 data_port_;
  u16 open_code_;
  bool asks_for_tls_;
};

}  // namespace baleen::ftp
