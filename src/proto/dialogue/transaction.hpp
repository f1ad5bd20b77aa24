#pragma once

#include "proto/dialogue/memo.hpp"
#include "proto/dialogue/notes.hpp"

namespace baleen {

// The kinds of entry on a memo's open shelf.
namespace open_kind {
constexpr u8 transaction = 1;
constexpr u8 body = 2;
}  // namespace open_kind

// A handle. That of a transaction which nothing watches, or which was not found, takes every call and does nothing.
class Transaction {
 public:
  static constexpr u32 most_notes = 96 * kib;

  enum class Logging : u8 { not_yet, due, done };

  struct State {
    u64 own[3];  // the parser's
    u32 id;
    u32 raised[2];  // the events that each side has had, a bit each
    u8 due[2];      // milestones that each side's rules have yet to see
    Logging logging;
    bool is_closed;
    bool is_big_endian;  // for the byte order `dce`
    bool is_overfull;
  };

  BALEEN_HD Transaction(Memo& memo, Memo::Entry& entry, Tally tally) : memo_{&memo}, entry_{&entry}, tally_{tally} {}

  BALEEN_HD bool exists() const { return entry_->exists(); }
  BALEEN_HD Memo::Entry& entry() const { return *entry_; }
  BALEEN_HD State& state() const { return entry_->as<State>(); }
  BALEEN_HD u32 id() const { return state().id; }
  BALEEN_HD Notes notes() const { return {entry_->bytes()}; }

  template <class Own>
  BALEEN_HD Own& own() const {
    static_assert(std::is_trivially_copyable_v<Own> && sizeof(Own) <= sizeof(State::own));
    return *reinterpret_cast<Own*>(entry_->state);
  }

  BALEEN_HD BALEEN_OUTLINE void note(Field tag, Bytes value, u8 directions = direction::both) const {
    if (!exists()) return;
    const bool fits = entry_->size + value.size() <= most_notes;
    if ((!fits || value.size() > Note::longest) && !state().is_overfull) {
      state().is_overfull = true;
      tally_.add(Counter::transaction_overfull);
    }
    if (!fits) return;
    value = value.first(Note::longest);
    Writer out{memo_->extend(*entry_, Note::header_size + value.size())};
    Note{tag, directions, value}.write(out);
  }

  BALEEN_HD BALEEN_OUTLINE void note_number(Field tag, u64 value, u32 size, u8 directions = direction::both) const {
    u8 bytes[8];
    Writer out{{bytes, size}};
    out.put_big_endian(value, size);
    note(tag, out.written(), directions);
  }

  BALEEN_HD BALEEN_OUTLINE void withdraw(Field tag) const {
    const Notes before = notes();
    if (!before.has(tag)) return;
    memo_->clear(*entry_);
    before.for_each([&](const Note& kept) {
      if (kept.tag != tag) note(kept.tag, kept.value, kept.directions);
    });
  }

  // Rules see it, as it is then, with the next packet of each of these directions.
  BALEEN_HD void reach(u8 milestones, u8 directions) const {
    if ((directions & direction::to_server) != 0) state().due[0] |= milestones;
    if ((directions & direction::to_client) != 0) state().due[1] |= milestones;
  }

  // Once, with the packet at hand.
  BALEEN_HD void log() const {
    if (state().logging == Logging::not_yet) state().logging = Logging::due;
  }

  BALEEN_HD void close() const {
    log();
    state().is_closed = true;
  }

 private:
  Memo* memo_;
  Memo::Entry* entry_;
  Tally tally_;
};

}  // namespace baleen
