#pragma once

#include "proto/dialogue/transaction.hpp"
#include "proto/message.hpp"

namespace baleen {

// Bulk bytes of a transaction, such as a file. They stay in one side's stream, and only their places are noted.
// A handle, as a Transaction is. Its entry has notes of its own, and then the pieces before the last.
class Body {
 public:
  static constexpr u32 most_held = BodyLimits::highest_limit;

  // A position's low bits will do, since no stream keeps 4 GiB.
  struct Piece {
    u32 position;
    u32 size;
  };

  struct State {
    u64 base;  // how much came before the pieces
    Piece last;
    u32 earliest;  // of the pieces' positions
    u32 transaction;
    u32 held;       // in the pieces
    u32 inspected;  // of those
    u16 notes_size;
    Field field;
    ContentCoding coding;
    u8 side;
    u8 milestone;
    bool is_closed;
    bool is_broken;    // some of it is missing, or out of place
    bool is_quiet;     // rules are not to see it, for now or at all
    bool is_paused;    // it is in the middle of something that rules should see whole
    bool is_fragment;  // of a file that has another body, which alone ends it
    bool has_parent;
  };

  BALEEN_HD Body(Memo& memo, Memo::Entry& entry) : memo_{&memo}, entry_{&entry} {}

  BALEEN_HD bool exists() const { return entry_->exists(); }
  BALEEN_HD State& state() const { return entry_->as<State>(); }
  BALEEN_HD Bytes notes() const { return entry_->bytes().first(state().notes_size); }
  BALEEN_HD u64 size() const { return state().base + state().held; }
  BALEEN_HD bool is_file() const { return state().field == Field::file_data; }

  // Before any piece.
  BALEEN_HD void note(Field tag, Bytes value) const {
    constexpr u32 longest = 4 * kib;
    value = value.first(longest);
    Writer out{memo_->extend(*entry_, Note::header_size + value.size())};
    Note{tag, direction::both, value}.write(out);
    state().notes_size = static_cast<u16>(entry_->size);
  }

  BALEEN_HD BALEEN_OUTLINE void add(Piece piece) const {
    State& own = state();
    if (!exists() || piece.size == 0) return;
    if (own.held == 0 || static_cast<i32>(piece.position - own.earliest) < 0) own.earliest = piece.position;
    own.held += piece.size;
    if (own.last.size != 0 && own.last.position + own.last.size == piece.position) {
      own.last.size += piece.size;
      return;
    }
    Writer out{memo_->extend(*entry_, own.last.size == 0 ? 0 : sizeof(Piece))};
    out.put_big_endian(own.last.position, 4);
    out.put_big_endian(own.last.size, 4);
    own.last = piece;
  }

  // Takes back the latest bytes, as far as they are still held.
  BALEEN_HD void retract(u32 size) const {
    const u32 held = state().held;
    keep_only(0, held - lesser(size, held));
    state().inspected = lesser(state().inspected, state().held);
  }

  // `decoded_size` is what those bytes stand for.
  BALEEN_HD void forget_front(u32 size, u32 decoded_size) const {
    State& own = state();
    if (size == 0) return;
    keep_only(size, own.held);
    own.base += decoded_size;
    own.inspected -= lesser(size, own.inspected);
  }

  BALEEN_HD void close(bool is_whole = true) const {
    state().is_broken = state().is_broken || !is_whole;
    state().is_closed = true;
  }

  BALEEN_HD u32 piece_count() const {
    return (entry_->size - state().notes_size) / static_cast<u32>(sizeof(Piece)) + (state().last.size == 0 ? 0 : 1);
  }

  // Calls visit(piece) for the parts of the held bytes that lie in [from, to).
  template <class Visit>
  BALEEN_HD void for_each_piece(u32 from, u32 to, const Visit& visit) const {
    for_each_of(entry_->bytes().from(state().notes_size), state().last, from, to, visit);
  }

 private:
  template <class Visit>
  BALEEN_HD static void for_each_of(Bytes earlier, Piece last, u32 from, u32 to, const Visit& visit) {
    Cursor in{earlier};
    for (u32 at = 0, left = earlier.size() / static_cast<u32>(sizeof(Piece)) + 1; left > 0 && at < to; --left) {
      const Piece piece = left == 1 ? last : Piece{in.be32(), in.be32()};
      const u32 begin = greater(at, from);
      const u32 end = lesser(at + piece.size, to);
      if (begin < end) visit(Piece{piece.position + (begin - at), end - begin});
      at += piece.size;
    }
  }

  BALEEN_HD BALEEN_OUTLINE void keep_only(u32 from, u32 to) const {
    State& own = state();
    const Bytes before = entry_->bytes();
    const Piece last = own.last;
    if (before.size() > own.notes_size) {
      memo_->clear(*entry_);
      memo_->append(*entry_, before.first(own.notes_size));
      own.notes_size = static_cast<u16>(entry_->size);
    }
    own.last = {};
    own.held = 0;
    for_each_of(before.from(own.notes_size), last, from, to, [&](Piece piece) { add(piece); });
  }

  Memo* memo_;
  Memo::Entry* entry_;
};

}  // namespace baleen
