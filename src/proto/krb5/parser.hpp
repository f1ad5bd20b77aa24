#pragma once

#include "proto/dialogue/dialogue.hpp"
#include "proto/krb5/fields.hpp"
#include "proto/krb5/wire.hpp"

namespace baleen::krb5 {

// Each message is a transaction. Over TCP it is led by its length.
class Parser {
 public:
  BALEEN_HD BALEEN_OUTLINE u32 read(Dialogue& talk, Bytes unread) {
    if (is_lost_[talk.side()]) {
      talk.count(Counter::dialogue_unparsed, unread.size());
      return unread.size();
    }
    Cursor in{unread};
    const Bytes message = talk.is_datagram() ? in.take(unread.size()) : in.sized(4);
    if (in.overrun) return 0;
    if (talk.is_watched()) note_message(talk, message);
    talk.end_message();
    return unread.size() - in.rest.size();
  }

  BALEEN_HD void cross_gap(Dialogue& talk, u32 /*missing*/) { is_lost_[talk.side()] = true; }

 private:
  BALEEN_HD void note_message(Dialogue& talk, Bytes message) {
    const Bytes fields = contents_of(message);
    const u32 kind = message.empty() ? 0 : message[0] & 0x1f;
    const bool is_request = kind == type::as_request || kind == type::tgs_request;
    const bool is_reply = kind == type::as_reply || kind == type::tgs_reply;
    if (fields.empty() || message[0] >> 5 != 3) return talk.raise(talk.no_transaction(), Event::malformed_data);
    if (!is_request && !is_reply && kind != type::error) return;
    const Transaction own = talk.begin();
    own.note_number(field::message_type, kind, 1);
    if (is_request) {
      note_parties(own, member(member(fields, 4), 1), member(member(fields, 4), 2), member(member(fields, 4), 3));
      request_ = static_cast<u8>(kind);
    } else if (is_reply) {
      note_reply(talk, own, fields);
    } else {
      note_parties(own, member(fields, 8), member(fields, 7), member(fields, 10));
      own.note_number(field::error, integer_of(member(fields, 6)), 4);
      if (request_ != 0) own.note_number(field::failed_request, request_, 1);
    }
    if (!is_request) request_ = 0;
    own.reach(milestone::head, talk.direction());
    own.close();
  }

  BALEEN_HD static void note_reply(Dialogue& talk, const Transaction& own, Bytes fields) {
    const Bytes ticket = member(fields, 5);
    const u32 encryption = integer_of(member(member(fields, 6), 0));
    note_parties(own, member(fields, 4), member(fields, 3), service_of_ticket(ticket));
    own.note_number(field::encryption, encryption, 4);
    own.note_number(field::ticket_encryption, integer_of(member(secret_of_ticket(ticket), 0)), 4);
    if (!is_strong(encryption)) talk.raise(own, Event::weak_encryption);
  }

  BALEEN_HD BALEEN_OUTLINE static void note_parties(const Transaction& own, Bytes client, Bytes realm, Bytes service) {
    for_each_name(client, [&](Bytes name) { own.note(field::client, name); });
    if (!realm.empty()) own.note(field::realm, contents_of(realm));
    for_each_name(service, [&](Bytes name) { own.note(field::service, name); });
  }

  u8 request_;  // the type of the one that awaits its answer
  bool is_lost_[2];
};

}  // namespace baleen::krb5
