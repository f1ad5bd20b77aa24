#pragma once

#include "proto/all_parsers.hpp"

namespace baleen {

template <class Parser>
concept FinishingParser = requires(Parser& parser, Dialogue& talk) { parser.finish(talk, true); };

// Runs the parser of one flow's dialogue, step by step. Sides are the true client's and the true server's.
//
// As in Suricata, bytes are parsed with the packet that acknowledges them, a transaction is logged as soon as it is
// done, and rules see it, as it is by then, with the next packet of their direction.
class DialogueRunner : private Dialogue {
 public:
  static constexpr u32 most_entries = 1024;
  static constexpr u32 most_weight = 2 * mib;
  // For one packet. HPACK can make a few bytes stand for thousands.
  static constexpr u32 most_effort = 8 * mib;
  static constexpr u32 longest_message = mib + 64 * kib;  // that a parser may wait for

  using Dialogue::Dialogue;

  BALEEN_HD BALEEN_OUTLINE void start(AppProtocol protocol, const Expectation* expected) {
    protocol_ = protocol;
    lasting_ = {};
    memo_.reset();
    if (expected == nullptr) return;
    remember(announcement_kind, 0, {expected->text, expected->text_size}).as<u64>() = expected->parent;
  }

  BALEEN_HD BALEEN_OUTLINE void resume(AppProtocol protocol, Bytes saved) {
    start(protocol, nullptr);
    Team{}.copy(reinterpret_cast<u8*>(&lasting_), saved.first(sizeof lasting_));
    memo_.load(saved.from(sizeof lasting_));
  }

  BALEEN_HD Bytes save() { return memo_.save({reinterpret_cast<const u8*>(&lasting_), sizeof lasting_}); }

  // The streams are null for datagrams.
  BALEEN_HD void enter(const Step& step, u32 side, const Stream* own, const Stream* peer) {
    step_ = &step;
    streams_[side] = own;
    streams_[1 - side] = peer;
    starts_encryption_ = false;
    outbox_.turn_to(side, own);
  }

  // Moves the cursor towards `end`.
  BALEEN_HD void read_stream(u32 side, u64& cursor, u64 end) {
    if (end > lasting_.offered[side] && end > cursor) read_on(side, cursor, end);
  }

  BALEEN_HD BALEEN_OUTLINE void read_datagram(Bytes payload) {
    side_ = outbox_.side();
    while (!payload.empty() && !lasting_.is_silent) {
      make_room(0);
      const u32 size = read(payload);
      payload = payload.from(size == 0 ? max_u32 : size);
    }
    lasting_.awaited = direction::both;
  }

  // Of the step's own side, which has been read up to `end`.
  BALEEN_HD BALEEN_OUTLINE void cross_gap(u64& cursor, u64 end, u32 missing) {
    side_ = outbox_.side();
    if (!lasting_.is_silent) with_parser([&](auto& parser) { parser.cross_gap(*this, cursor < end ? 0 : missing); });
    if (cursor < end) count(Counter::dialogue_unparsed, end - cursor);
    cursor = greater(cursor, end);
    lasting_.awaited = direction::both;
  }

  // No more comes on the step's own side.
  BALEEN_HD BALEEN_OUTLINE void finish(u64& cursor, u64 end, bool is_cut) {
    side_ = outbox_.side();
    if (cursor < end) count(Counter::dialogue_unparsed, end - cursor);
    cursor = greater(cursor, end);
    with_parser([&](auto& parser) { finish_with(parser, *this, is_cut); });
    for (Memo::Entry* entry = memo_.oldest(Memo::Shelf::open); entry != nullptr; entry = entry->next) {
      if (const Body body{memo_, *entry}; entry->kind == open_kind::body && body.state().side == side_)
        body.close(body.state().is_closed);
    }
    lasting_.awaited = direction::both;
  }

  BALEEN_HD BALEEN_OUTLINE void close_transactions() {
    for (Memo::Entry* entry = memo_.oldest(Memo::Shelf::open); entry != nullptr; entry = entry->next) {
      if (entry->kind == open_kind::transaction) handle(*entry).close();
    }
    lasting_.awaited = direction::both;
  }

  // `position` is the cursor of the step's own side.
  BALEEN_HD const Outgoing* take_messages(u64 position) {
    if ((lasting_.awaited & direction::of_side(outbox_.side())) != 0) lasting_.awaited = outbox_.send_due(position);
    return outbox_.take();
  }

  // The end of the last whole message of the step's own side, once, or else 0.
  BALEEN_HD u64 take_boundary() {
    const u64 boundary = lasting_.boundaries[outbox_.side()];
    lasting_.boundaries[outbox_.side()] = 0;
    return boundary;
  }

  // Nothing more is read for this protocol.
  BALEEN_HD bool is_handing_on() const { return lasting_.hands_on != 0; }
  // Rules have seen the message that said so. A passive sensor reads it with the other side's packet.
  BALEEN_HD bool has_handed_on() const {
    return is_handing_on() && (lasting_.awaited & lasting_.hands_on & ~direction::of_side(outbox_.side())) == 0;
  }
  BALEEN_HD bool starts_encryption() const { return starts_encryption_; }
  // It will never give a message or a boundary again.
  BALEEN_HD bool is_over() const {
    return lasting_.is_silent && !has_open() && lasting_.boundaries[0] == 0 && lasting_.boundaries[1] == 0;
  }
  // Steps that bring no bytes would change nothing.
  BALEEN_HD bool is_at_rest() const { return lasting_.awaited == 0; }

  BALEEN_HD bool has_open() const { return memo_.oldest(Memo::Shelf::open) != nullptr; }

  BALEEN_HD void keep_bodies(u32 side, Stream& stream) {
    for (Memo::Entry* entry = memo_.oldest(Memo::Shelf::open); entry != nullptr; entry = entry->next) {
      const Body body{memo_, *entry};
      if (entry->kind == open_kind::body && body.state().side == side && body.state().held > 0)
        stream.keep(stream.begin + (body.state().earliest - static_cast<u32>(stream.begin)));
    }
  }

 private:
  template <class Parser>
  BALEEN_HD static void finish_with(Parser& parser, Dialogue& talk, [[maybe_unused]] bool is_cut) {
    if constexpr (FinishingParser<Parser>) parser.finish(talk, is_cut);
  }

  template <class Act>
  BALEEN_HD void with_parser(const Act& act) {
#define BALEEN_CALL_PARSER(name)                                 \
  static_assert(sizeof(name::Parser) <= sizeof lasting_.parser); \
  if (protocol_ == AppProtocol::name) act(*reinterpret_cast<name::Parser*>(lasting_.parser));
    BALEEN_DIALOGUES(BALEEN_CALL_PARSER)
#undef BALEEN_CALL_PARSER
  }

  BALEEN_HD BALEEN_OUTLINE u32 read(Bytes unread) {
    u32 size = 0;
    ends_message_ = false;
    with_parser([&](auto& parser) { size = parser.read(*this, unread); });
    return lesser(size, unread.size());
  }

  BALEEN_HD BALEEN_OUTLINE void read_on(u32 side, u64& cursor, u64 end) {
    side_ = side;
    lasting_.awaited = direction::both;
    const u64 effort_before = memo_.effort();
    while (cursor < end && !is_handing_on() && !lasting_.is_silent) {
      const bool is_spent = memo_.effort() - effort_before > most_effort;
      // Nothing of the other side can be sent now, so it waits for its own packet rather than crowd anything out.
      if (side != outbox_.side() && (is_crowded(2) || is_spent)) return;
      if (is_spent) return cross_gap(cursor, end, 0);
      make_room(cursor);
      const u32 size = read(streams_[side]->between(cursor, end));
      cursor += size;
      if (ends_message_) lasting_.boundaries[side] = cursor;
      if (size == 0) break;
    }
    if (lasting_.is_silent) cursor = end;
    lasting_.offered[side] = end;
    if (side == outbox_.side() && !is_handing_on() && end - cursor > longest_message) cross_gap(cursor, end, 0);
  }

  BALEEN_HD bool is_crowded(u32 share) const {
    return memo_.entries() >= most_entries / share || memo_.weight() >= most_weight / share;
  }

  BALEEN_HD void make_room(u64 position) {
    if (is_crowded(1)) clear_out(position);
  }

  // A quarter goes at once, so that this is seldom called.
  BALEEN_HD BALEEN_OUTLINE void clear_out(u64 position) {
    outbox_.send_due(position);
    const auto is_roomy = [&] {
      return memo_.entries() < most_entries / 4 * 3 && memo_.weight() < most_weight / 4 * 3;
    };
    const auto give_up_oldest = [&](Memo::Shelf shelf, u32 most) {
      for (Memo::Entry* entry = memo_.oldest(shelf); entry != nullptr && most > 0 && !is_roomy(); entry = entry->next) {
        if (shelf == Memo::Shelf::known && entry->kind >= first_vital_kind) continue;
        shelf == Memo::Shelf::open ? outbox_.give_up(*entry) : memo_.erase(*entry);
        count(Counter::dialogue_crowded);
        --most;
      }
    };
    give_up_oldest(Memo::Shelf::open, most_entries / 8);
    give_up_oldest(Memo::Shelf::known, most_entries);
    give_up_oldest(Memo::Shelf::open, most_entries);
  }
};

}  // namespace baleen
