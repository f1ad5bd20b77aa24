#pragma once

#include "base/anomaly.hpp"
#include "flow/event_place.hpp"
#include "proto/dialogue/expectation.hpp"
#include "proto/dialogue/helpers.hpp"
#include "proto/dialogue/outbox.hpp"

// A dialogue's parser is a small struct that starts as zeros, and has
//
//   u32 read(Dialogue&, Bytes unread)     takes a message or a part of one, and gives its size, or 0 to wait for more
//   void cross_gap(Dialogue&, u32 missing)  after which the unread bytes are dropped; 0 if nobody knows how many
//   void finish(Dialogue&, bool is_cut)    if it has to know when a side ends
//
// One thread runs it. A datagram is read to its end.
namespace baleen {

// All that a parser can ask and do.
class Dialogue {
 public:
  // The entries of the known shelf with a kind from here on are never given up for lack of room.
  static constexpr u8 first_vital_kind = 128;
  // The value that has an Expectation's text, and its parent as its state.
  static constexpr u8 announcement_kind = 255;

  BALEEN_HD Dialogue(const ProtoSettings& settings, const FlowWork& flow, Heap heap, List<Expectation> announced,
                     Tally tally, Helpers helpers)
      : settings_{settings},
        flow_{flow},
        announced_{announced},
        tally_{tally},
        helpers_{helpers},
        memo_{heap},
        outbox_{settings, memo_, tally_} {}
  Dialogue(const Dialogue&) = delete;
  Dialogue& operator=(const Dialogue&) = delete;

  // Of the bytes that are being read.
  BALEEN_HD u32 side() const { return side_; }
  BALEEN_HD bool to_server() const { return side_ == 0; }
  BALEEN_HD u8 direction() const { return direction::of_side(side_); }
  BALEEN_HD bool is_datagram() const { return streams_[0] == nullptr; }
  BALEEN_HD Endpoints ends() const {
    return side_ == outbox_.side() ? flow_.ends(*step_) : flow_.ends(*step_).reversed();
  }

  BALEEN_HD const ProtoSettings& settings() const { return settings_; }
  BALEEN_HD u32 option(u32 index) const { return settings_.of(protocol_).options[index]; }
  BALEEN_HD bool wants(Field field) const { return settings_.wanted.has(field); }
  template <class Event>
  BALEEN_HD bool wants_event(Event event) const {
    return settings_.events.has(protocol_, static_cast<u32>(event));
  }
  BALEEN_HD bool wants_events() const { return settings_.events.has_any(protocol_); }
  // If no rule or log is, no transaction exists, and all that matters is where messages end.
  BALEEN_HD bool is_watched() const { return settings_.watched.has(protocol_); }
  BALEEN_HD bool is_logged() const { return settings_.logged.has(protocol_); }
  BALEEN_HD void count(Counter counter, u64 amount = 1) const { tally_.add(counter, amount); }
  BALEEN_HD const Helpers& helpers() const { return helpers_; }

  // Values that the parser keeps, by kinds of its own from 1 on.
  BALEEN_HD Memo& memo() { return memo_; }
  // Those that were recalled longest ago are the first to be given up.
  BALEEN_HD BALEEN_OUTLINE Memo::Entry& recall(u8 kind, u64 key = 0) {
    Memo::Entry& entry = memo_.find(Memo::Shelf::known, kind, key);
    memo_.renew(entry);
    return entry;
  }
  BALEEN_HD Memo::Entry& value(u8 kind, u64 key = 0) {
    Memo::Entry& known = recall(kind, key);
    return known.exists() ? known : memo_.add(Memo::Shelf::known, kind, key);
  }
  BALEEN_HD Memo::Entry& remember(u8 kind, u64 key, Bytes bytes) {
    Memo::Entry& entry = value(kind, key);
    memo_.clear(entry);
    memo_.append(entry, bytes);
    return entry;
  }
  BALEEN_HD void forget(u8 kind, u64 key = 0) { memo_.erase(recall(kind, key)); }

  BALEEN_HD Transaction no_transaction() { return handle(memo_.spare()); }
  BALEEN_HD u32 transactions_begun() const { return lasting_.transactions; }

  BALEEN_HD BALEEN_OUTLINE Transaction begin(u64 key = 0) {
    const Transaction fresh =
        is_watched() ? handle(memo_.add(Memo::Shelf::open, open_kind::transaction, key)) : no_transaction();
    fresh.state().id = lasting_.transactions++;
    return fresh;
  }

  // The oldest that is not closed.
  BALEEN_HD BALEEN_OUTLINE Transaction find(u64 key = 0) {
    return first_open([&](Memo::Entry& entry) { return entry.key == key; });
  }
  BALEEN_HD BALEEN_OUTLINE Transaction find_by_id(u32 id) {
    return first_open([&](Memo::Entry& entry) { return entry.as<Transaction::State>().id == id; });
  }

  // Of the side that is being read. Rules see it as `field`.
  BALEEN_HD BALEEN_OUTLINE Body open_body(const Transaction& parent, u64 key, Field field,
                                          ContentCoding coding = ContentCoding::identity) {
    const bool has_parent = parent.exists();
    const u32 id = has_parent ? parent.id() : lasting_.transactions - lesser(lasting_.transactions, 1U);
    const Body body{memo_, is_watched() ? memo_.add(Memo::Shelf::open, open_kind::body, key) : memo_.spare()};
    body.state() = {0, {}, 0, id, 0, 0, 0, field, coding, static_cast<u8>(side_), milestone::body};
    body.state().has_parent = has_parent;
    return body;
  }

  // One that is not closed.
  BALEEN_HD BALEEN_OUTLINE Body find_body(u64 key, u32 side) {
    for (Memo::Entry* entry = memo_.newest(Memo::Shelf::open); entry != nullptr; entry = entry->previous) {
      if (entry->kind != open_kind::body || entry->key != key) continue;
      if (const auto& own = entry->as<Body::State>(); own.side == side && !own.is_closed) return {memo_, *entry};
    }
    return {memo_, memo_.spare()};
  }
  BALEEN_HD Body find_body(u64 key) { return find_body(key, side_); }

  // Some of the unread bytes of a stream.
  BALEEN_HD Body::Piece piece_of(Bytes bytes) const { return {static_cast<u32>(position_of(bytes)), bytes.size()}; }
  // Only while a gap is crossed.
  BALEEN_HD void skip(const Body& body, u32 missing) { outbox_.skip(body, missing); }

  // What a body holds, in one piece. The parser's thread makes the copy, if one is needed.
  BALEEN_HD BALEEN_OUTLINE Bytes joined(const Body& body) {
    const Stream& stream = *streams_[body.state().side];
    if (body.piece_count() <= 1) return Outbox::bytes_in(stream, body.state().last);
    Writer out{memo_.scratch(body.state().held)};
    body.for_each_piece(0, max_u32, [&](Body::Piece piece) { out.put(Outbox::bytes_in(stream, piece)); });
    return out.written();
  }

  // Shows some of the unread bytes to the rules on a frame.
  BALEEN_HD void frame(const Transaction& parent, Field field, Bytes bytes) {
    if (wants(field) && !bytes.empty() && !is_datagram()) add_frame(parent, field, bytes);
  }

  // `event` counts from the first in the protocol's description. A transaction has each once for a side.
  template <class Event>
  BALEEN_HD void raise(const Transaction& parent, Event event, u32 side) {
    if (wants_event(event)) add_event(parent, static_cast<u32>(event), side);
  }
  template <class Event>
  BALEEN_HD void raise(const Transaction& parent, Event event) {
    raise(parent, event, side_);
  }

  // These take effect after the bytes that this read takes.
  BALEEN_HD void end_message() { ends_message_ = true; }  // raw rules then see the stream up to there
  BALEEN_HD void end_parsing() { lasting_.is_silent = true; }
  BALEEN_HD void hand_on() { lasting_.hands_on = direction(); }  // another protocol follows
  BALEEN_HD void start_encryption() { starts_encryption_ = true; }

  BALEEN_HD BALEEN_OUTLINE void expect(AppProtocol protocol, u16 port, Bytes text) {
    if (step_->packet == nullptr || announced_.count == nullptr) return;
    // Only the last of a packet could ever be found, and the list has room for one.
    if (announcing_step_ != step_) announcement_ = announced_.reserve(1);
    announcing_step_ = step_;
    if (announcement_ == nullptr) return;
    text = text.first(Expectation::longest_text);
    *announcement_ = {Expectation::hosts_of(*flow_.key),
                      step_->packet->number,
                      flow_id(step_->totals),
                      step_->clock,
                      port,
                      static_cast<u16>(text.size()),
                      protocol};
    Team{}.copy(announcement_->text, text);
  }

 protected:
  // What passes from slice to slice beside the memo.
  struct Lasting {
    alignas(8) u8 parser[64] = {};
    u64 offered[2] = {};     // how far each side has been shown to the parser
    u64 boundaries[2] = {};  // that raw rules have yet to hear of
    u32 transactions = 0;
    u8 awaited = 0;   // the directions for which something may be due
    u8 hands_on = 0;  // the direction whose message announced another protocol
    bool is_silent = false;
  };

  BALEEN_HD Transaction handle(Memo::Entry& entry) { return {memo_, entry, tally_}; }

  template <class Fits>
  BALEEN_HD Transaction first_open(const Fits& fits) {
    for (Memo::Entry* entry = memo_.oldest(Memo::Shelf::open); entry != nullptr; entry = entry->next) {
      if (entry->kind == open_kind::transaction && !entry->as<Transaction::State>().is_closed && fits(*entry))
        return handle(*entry);
    }
    return no_transaction();
  }

  BALEEN_HD u64 position_of(Bytes bytes) const {
    return streams_[side_]->begin + (bytes.data() - streams_[side_]->data);
  }

  BALEEN_HD BALEEN_OUTLINE void add_frame(const Transaction& parent, Field field, Bytes bytes) {
    const Body body = open_body(parent, max_u64, field);
    u8 position[8];
    Writer{{position, 8}}.put_big_endian(position_of(bytes), 8);
    body.note(frame_position_tag, {position, 8});
    body.add(piece_of(bytes));
    body.state().milestone = milestone::record;
    body.close();
  }

  BALEEN_HD BALEEN_OUTLINE void add_event(const Transaction& parent, u32 event, u32 side) {
    u32& raised = parent.state().raised[side];
    if (parent.exists() && (raised >> event & 1) != 0) return;
    raised |= 1U << event;
    const Body body = open_body(parent, max_u64, Field::count);
    const u8 code = code_of(own_anomaly(event));
    body.note(Field::message_anomalies, {&code, 1});
    body.state().milestone = milestone::oddity;
    body.state().side = static_cast<u8>(side);
    body.close();
  }

  // NOLINTBEGIN(*-non-private-member-variables-in-classes): DialogueRunner sets the scene
  const ProtoSettings& settings_;
  const FlowWork& flow_;
  List<Expectation> announced_;
  Tally tally_;
  Helpers helpers_;
  Memo memo_;
  Outbox outbox_;
  Lasting lasting_;
  AppProtocol protocol_ = AppProtocol::unknown;
  const Step* step_ = nullptr;
  const Stream* streams_[2] = {};  // the true client's first
  u32 side_ = 0;
  bool ends_message_ = false;
  bool starts_encryption_ = false;
  const Step* announcing_step_ = nullptr;
  Expectation* announcement_ = nullptr;
  // NOLINTEND(*-non-private-member-variables-in-classes)
};

}  // namespace baleen
