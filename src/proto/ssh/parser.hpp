#pragma once

#include "base/digests.hpp"
#include "base/hex.hpp"
#include "proto/dialogue/dialogue.hpp"
#include "proto/ssh/fields.hpp"

namespace baleen::ssh {

// The banners and the key exchange (RFC 4253, sections 4.2, 6 and 7.1). A connection is one transaction.
class Parser {
 public:
  BALEEN_HD BALEEN_OUTLINE u32 read(Dialogue& talk, Bytes unread) {
    const u32 side = talk.side();
    if (left_[side] > 0) {
      const u32 size = lesser(left_[side], unread.size());
      left_[side] -= size;
      return size;
    }
    if (phases_[side] == Phase::records) return read_record(talk, unread);
    if (phases_[side] > Phase::records) return unread.size();
    const u32 line_feed = find_byte(unread, '\n');
    if (phases_[side] == Phase::banner) return read_banner(talk, unread, line_feed);
    if (line_feed < unread.size()) phases_[side] = Phase::records;
    return lesser(line_feed + 1, unread.size());
  }

  BALEEN_HD void cross_gap(Dialogue& talk, u32 missing) {
    if (missing == 0 || missing > left_[talk.side()]) return end_side(talk, Phase::lost);
    left_[talk.side()] -= missing;
  }

 private:
  enum class Phase : u8 { banner, rest_of_banner, records, encrypted, lost };

  static constexpr u32 longest_banner = 255;
  static constexpr u32 header_size = 6;  // with the message's number
  static constexpr u32 longest_record = 64 * kib;

  BALEEN_HD static Transaction session(Dialogue& talk) {
    return talk.transactions_begun() == 0 ? talk.begin() : talk.find();
  }

  BALEEN_HD static bool makes_hassh(const Dialogue& talk) {
    return talk.option(option::hassh) == 1 ||
           (talk.option(option::hassh) == 2 && (talk.wants(field::hassh) || talk.wants(field::hassh_string)));
  }

  BALEEN_HD u32 read_banner(Dialogue& talk, Bytes unread, u32 line_feed) {
    if (line_feed == unread.size() && unread.size() <= longest_banner) return 0;
    const Transaction own = session(talk);
    Bytes line = unread.first(lesser(line_feed, longest_banner));
    if (!line.empty() && line.back() == '\r') line = line.first(line.size() - 1);
    const u32 dash = find_byte(line, '-', 4);
    if (!starts_with(line, literal<"SSH-">()) || dash == line.size()) {
      // A server may say other things first.
      if (talk.to_server() || starts_with(line, literal<"SSH-">()) || ++other_lines_ == 0) {
        talk.raise(own, Event::invalid_banner);
        end_side(talk, Phase::lost);
      }
      return lesser(line_feed + 1, longest_banner + 1);
    }
    if (line_feed > longest_banner) talk.raise(own, Event::long_banner);
    own.note(field::version, line.first(dash).from(4), talk.direction());
    own.note(field::software, line.first(find_byte(line, ' ', dash)).from(dash + 1), talk.direction());
    own.reach(milestone::opening, talk.direction());
    phases_[talk.side()] = Phase::rest_of_banner;
    if (phases_[1 - talk.side()] != Phase::banner && !makes_hassh(talk)) own.log();
    talk.end_message();
    if (line_feed > longest_banner) return longest_banner;
    phases_[talk.side()] = Phase::records;
    return line_feed + 1;
  }

  BALEEN_HD u32 read_record(Dialogue& talk, Bytes unread) {
    constexpr u8 key_exchange_init = 20;
    constexpr u8 new_keys = 21;
    if (unread.size() < header_size) return 0;
    const Transaction own = session(talk);
    const u32 length = Cursor{unread}.be32();
    const u8 type = unread[header_size - 1];
    if (length < 2 || length > max_u32 - 4) {
      talk.raise(own, Event::invalid_record);
      end_side(talk, Phase::lost);
      return unread.size();
    }
    if (length > longest_record) {
      if (type == key_exchange_init) talk.raise(own, Event::long_kex_record);
      left_[talk.side()] = length - 2;
      return header_size;
    }
    const Bytes record = unread.first(4 + length);
    if (record.size() < 4 + length) return 0;
    talk.frame(own, field::record_header, record.first(header_size));
    talk.frame(own, field::record_data, record.from(header_size));
    talk.frame(own, field::record, record);
    if (type == key_exchange_init && own.exists() && makes_hassh(talk)) note_hassh(talk, own, record.from(header_size));
    if (type == new_keys) end_side(talk, Phase::encrypted);
    return record.size();
  }

  // The side's methods of key exchange, encryption, authentication and compression.
  BALEEN_HD static void note_hassh(Dialogue& talk, const Transaction& own, Bytes message) {
    constexpr u32 cookie_size = 16;
    if (own.notes().has(field::hassh, talk.direction())) return;
    Cursor in{message.from(cookie_size)};
    Writer text{talk.memo().scratch(message.size())};
    for (u32 list = 0; list < 8; ++list) {
      const Bytes names = in.sized(4);
      if (list == 1 || (list > 1 && list % 2 != talk.side())) continue;
      if (list > 0) text.put(';');
      text.put(names);
    }
    if (in.overrun) return;
    const auto digest = md5(text.written());
    u8 digits[32];
    Writer hash{{digits, sizeof digits}};
    put_hex({digest.data(), 16}, false, false, hash);
    own.note(field::hassh, hash.written(), talk.direction());
    own.note(field::hassh_string, text.written(), talk.direction());
    own.reach(milestone::head, talk.direction());
  }

  BALEEN_HD void end_side(Dialogue& talk, Phase phase) {
    if (phases_[talk.side()] > Phase::records) return;
    phases_[talk.side()] = phase;
    left_[talk.side()] = 0;
    if (phases_[1 - talk.side()] <= Phase::records) return;
    session(talk).close();
    talk.end_parsing();
    const bool is_encrypted = phases_[0] == Phase::encrypted && phases_[1] == Phase::encrypted;
    if (is_encrypted && talk.option(option::inspects_encrypted) == 0) talk.start_encryption();
  }

  u32 left_[2];  // of a record that is being skipped
  Phase phases_[2];
  u8 other_lines_;
};

}  // namespace baleen::ssh
