#pragma once

#include "proto/dialogue/body.hpp"
#include "proto/dialogue/transfer_codings.hpp"

namespace baleen {

// A message whose wire is notes. Its body is a Span<const Bytes> in disguise if the layout says that it is chunked.
struct Outgoing {
  Message message;
  Bytes body;
  Outgoing* next;
};

// Turns what is due on a memo's open shelf into the messages of one step. Rules see only the step's own side.
class Outbox {
 public:
  // As in Suricata, a passive sensor lets a file grow by this much before it looks, and then looks back this far.
  static constexpr u32 least_growth = 32 * kib;
  static constexpr u32 look_back = 4 * kib;
  // A body gives up its pieces when its stream has gone this far beyond the first, or when they are this many.
  static constexpr u32 longest_wait = 2 * Body::most_held;
  static constexpr u32 most_pieces = 2048;

  BALEEN_HD Outbox(const ProtoSettings& settings, Memo& memo, Tally tally)
      : settings_{settings}, memo_{memo}, tally_{tally} {}

  // The stream is null for a datagram.
  BALEEN_HD void turn_to(u32 side, const Stream* stream) {
    side_ = side;
    stream_ = stream;
  }
  BALEEN_HD u32 side() const { return side_; }

  // The messages since the last call.
  BALEEN_HD const Outgoing* take() {
    const Outgoing* first = first_;
    first_ = last_ = nullptr;
    return first;
  }

  // `position` is how far the side has been parsed. Gives the other side's bit if something still awaits that.
  BALEEN_HD BALEEN_OUTLINE u8 send_due(u64 position) {
    bool peer_is_awaited = false;
    for (Memo::Entry* entry = memo_.oldest(Memo::Shelf::open); entry != nullptr; entry = entry->next) {
      if (entry->kind == open_kind::transaction) {
        send_transaction(*entry);
        peer_is_awaited = peer_is_awaited || entry->as<Transaction::State>().due[1 - side_] != 0;
      } else if (entry->as<Body::State>().side == side_) {
        send_if_due(*entry, position);
      } else {
        peer_is_awaited = true;
      }
    }
    for (Memo::Entry* entry = memo_.oldest(Memo::Shelf::open); entry != nullptr; entry = entry->next) {
      if (entry->kind == open_kind::transaction && is_spent(*entry)) memo_.erase(*entry);
    }
    return peer_is_awaited ? direction::of_side(1 - side_) : 0;
  }

  // Sends what it can of an entry, and erases it.
  BALEEN_HD void give_up(Memo::Entry& entry) {
    if (entry.kind == open_kind::transaction) {
      Transaction{memo_, entry, tally_}.close();
      send_transaction(entry);
    } else if (const Body body{memo_, entry}; body.state().side == side_) {
      body.close(body.state().is_closed);
      send_body(body);
    }
    memo_.erase(entry);
  }

  // Bytes of a body of the step's side never came.
  BALEEN_HD void skip(const Body& body, u32 missing) {
    Body::State& own = body.state();
    if (!body.exists()) return;
    if (own.inspected < own.held) send_body(body);
    forget_front(body, own.held, true);
    own.base += missing;
    own.is_broken = true;
  }

  BALEEN_HD static Bytes bytes_in(const Stream& stream, Body::Piece piece) {
    return stream.between(stream.begin, stream.end).slice(piece.position - static_cast<u32>(stream.begin), piece.size);
  }

 private:
  BALEEN_HD bool is_spent(Memo::Entry& transaction) const {
    const auto& own = transaction.as<Transaction::State>();
    if (!own.is_closed || own.due[0] != 0 || own.due[1] != 0) return false;
    for (Memo::Entry* entry = transaction.next; entry != nullptr; entry = entry->next) {
      if (entry->kind == open_kind::body && entry->as<Body::State>().transaction == own.id) return false;
    }
    return true;
  }

  BALEEN_HD void send(const Message& message, Bytes body) {
    const Span<Outgoing> place = memo_.scratch_for<Outgoing>(1);
    if (place.empty()) return;
    place[0] = {message, body, nullptr};
    (last_ == nullptr ? first_ : last_->next) = place.data();
    last_ = place.data();
  }

  BALEEN_HD void send_transaction(Memo::Entry& entry) {
    auto& own = entry.as<Transaction::State>();
    const bool logs = own.logging == Transaction::Logging::due;
    if (!logs && own.due[side_] == 0) return;
    Message message{entry.bytes(), 0, own.id, {}, own.due[side_]};
    message.marks = (logs ? mark::logs : 0) | (own.is_big_endian ? mark::big_endian : 0);
    send(message, {});
    own.due[side_] = 0;
    if (logs) own.logging = Transaction::Logging::done;
  }

  BALEEN_HD void send_if_due(Memo::Entry& entry, u64 position) {
    const Body body{memo_, entry};
    Body::State& own = body.state();
    const bool is_stale = own.held > 0 && static_cast<u32>(position) - own.earliest > longest_wait;
    const bool is_full = own.held >= Body::most_held || body.piece_count() >= most_pieces || is_stale;
    // What has no window is inspected from its start each time, so it has to grow by a share.
    const u32 growth =
        greater(settings_.is_inline || !body.is_file() ? 1 : least_growth, has_window(body) ? 0 : own.held / 4);
    const bool is_due = own.held - own.inspected >= (is_full ? 1 : growth) && (is_full || !own.is_paused);
    if (own.is_closed || is_due) send_body(body);
    if (own.is_closed) return memo_.erase(entry);
    if (is_full) {
      forget_front(body, own.held - tail_of(body, position), false);
    } else if (is_due && has_window(body) && !own.is_fragment && !settings_.keeps_files) {
      forget_front(body, own.held - lesser(own.held, look_back), false);
    }
  }

  BALEEN_HD static bool has_window(const Body& body) {
    return body.state().coding == ContentCoding::identity && body.is_file();
  }

  // What a full body can keep to look back on, and be far from full.
  BALEEN_HD BALEEN_OUTLINE static u32 tail_of(const Body& body, u64 position) {
    u32 size = 0;
    u32 left = body.piece_count();
    body.for_each_piece(0, max_u32, [&](Body::Piece piece) {
      const bool is_recent = static_cast<u32>(position) - (piece.position + piece.size) <= longest_wait / 2;
      size = --left < most_pieces / 2 && is_recent ? size + piece.size : 0;
    });
    return lesser(size, look_back);
  }

  // A mail's coding is cut a little sooner, where it can be taken up again.
  BALEEN_HD BALEEN_OUTLINE void forget_front(const Body& body, u32 size, bool is_exact) const {
    const ContentCoding coding = body.state().coding;
    if (coding != ContentCoding::base64 && coding != ContentCoding::quoted_printable)
      return body.forget_front(size, size);
    mime::CodedCut cut{coding};
    body.for_each_piece(0, size, [&](Body::Piece piece) { cut.read(bytes_in(*stream_, piece)); });
    body.forget_front(is_exact || cut.place < size / 2 ? size : cut.place, cut.decoded_size);
  }

  BALEEN_HD BALEEN_OUTLINE void send_body(const Body& body) {
    Body::State& own = body.state();
    if (own.is_quiet) return;
    const bool is_compressed = own.coding == ContentCoding::gzip || own.coding == ContentCoding::deflate;
    const bool is_undecodable = is_compressed && own.base > 0;
    if (is_undecodable) tally_.add(Counter::file_undecodable, own.held - own.inspected);
    // A window is all that rules on content need, but one on a hash needs the file from its start.
    const u32 window_from = has_window(body) ? own.inspected - lesser(own.inspected, look_back) : 0;
    const u32 skipped = is_undecodable ? own.held : (own.is_closed && settings_.keeps_files ? 0 : window_from);

    const bool ends = own.is_closed && own.milestone == milestone::body && !own.is_fragment;
    Message message{{}, 0, own.transaction};
    message.milestones = own.milestone | (ends ? milestone::complete : 0);
    message.body_field = own.field;
    message.body = {own.held - skipped,
                    static_cast<u32>(lesser<u64>(own.base + skipped, u64{1} << 30)),
                    window_from - lesser(window_from, skipped),
                    false,
                    {own.coding},
                    own.is_closed && !own.is_broken};
    message.marks = own.is_broken ? mark::broken : 0;
    describe(body, own.base + skipped, message);
    const Bytes bytes = gather(body, skipped, message.body);
    send(message, bytes);
    own.inspected = own.held;
  }

  // Gives the message the notes of the transaction, and then the body's own.
  BALEEN_HD void describe(const Body& body, u64 offset, Message& message) {
    Bytes shared;
    for (Memo::Entry* entry = memo_.newest(Memo::Shelf::open); entry != nullptr; entry = entry->previous) {
      const auto& parent = entry->as<Transaction::State>();
      if (!body.state().has_parent || entry->kind != open_kind::transaction || parent.id != message.transaction)
        continue;
      // A frame may be a few bytes long, and needs the notes only for an alert's details.
      if (body.state().milestone != milestone::record || entry->size <= 2 * kib) shared = entry->bytes();
      message.marks |= parent.is_big_endian ? mark::big_endian : 0;
      break;
    }
    u8 number[8];
    Writer{{number, 8}}.put_big_endian(offset, 8);
    Writer out{memo_.scratch(shared.size() + body.notes().size() + Note::header_size + 8)};
    memo_.add_effort(shared.size());
    out.put(shared);
    out.put(body.notes());
    Note{file_offset_tag, direction::both, {number, 8}}.write(out);
    message.wire = out.written();
  }

  BALEEN_HD Bytes gather(const Body& body, u32 skipped, BodyLayout& layout) {
    const Span<Bytes> pieces = memo_.scratch_for<Bytes>(stream_ == nullptr ? 0 : body.piece_count());
    u32 count = 0;
    layout.size = 0;
    body.for_each_piece(skipped, max_u32, [&](Body::Piece piece) {
      if (count < pieces.size()) layout.size += (pieces[count++] = bytes_in(*stream_, piece)).size();
    });
    layout.chunked = count > 1;
    if (count <= 1) return count == 0 ? Bytes{} : pieces[0];
    return {reinterpret_cast<const u8*>(pieces.data()), count};
  }

  const ProtoSettings& settings_;
  Memo& memo_;
  Tally tally_;
  u32 side_ = 0;
  const Stream* stream_ = nullptr;
  Outgoing* first_ = nullptr;
  Outgoing* last_ = nullptr;
};

}  // namespace baleen
