#pragma once

#include "proto/dialogue/dialogue.hpp"
#include "proto/ftp/fields.hpp"

namespace baleen::ftp_data {

// A data connection: one transaction, whose file is all that its first speaker sends.
class Parser {
 public:
  BALEEN_HD BALEEN_OUTLINE u32 read(Dialogue& talk, Bytes unread) {
    if (talk.transactions_begun() == 0) begin(talk);
    talk.find_body(0).add(talk.piece_of(unread));
    return unread.size();
  }

  BALEEN_HD static void cross_gap(Dialogue& talk, u32 missing) { talk.skip(talk.find_body(0), missing); }

  BALEEN_HD void finish(Dialogue& talk, bool is_cut) const {
    if (talk.transactions_begun() == 0 || talk.side() != sender_) return;
    talk.find_body(0).close(!is_cut);
    talk.find().close();
    talk.end_parsing();
  }

 private:
  BALEEN_HD void begin(Dialogue& talk) {
    sender_ = talk.side();
    const Transaction own = talk.begin();
    Memo::Entry& announcement = talk.recall(Dialogue::announcement_kind);
    const Bytes text = announcement.bytes();
    own.note_number(ftp::field::parent_flow, announcement.as<u64>(), 8);
    own.note(ftp::field::transfer, text.first(1));
    own.reach(milestone::head, direction::both);
    if (text.empty() || static_cast<ftp::Transfer>(text[0]) > ftp::Transfer::stou) return;
    own.note(Field::file_name, text.from(1));
    talk.open_body(own, 0, Field::file_data);
  }

  u32 sender_;
};

}  // namespace baleen::ftp_data
