#pragma once

#include "base/hash.hpp"
#include "proto/dialogue/dialogue.hpp"

namespace baleen::smb {

// What one side sends of an open file, in parts that may come in any order. One that does not follow what has come is
// a fragment: rules see it by itself, at its place, and it joins the file once the bytes before it are there.
// The body that takes the data at hand has the file's id as its key.
class Transfer {
 public:
  BALEEN_HD static u64 key_of(u64 file, u32 side) { return hash_pair(file, side); }

  BALEEN_HD Transfer(Dialogue& talk, u64 file, u32 side)
      : talk_{talk}, file_{file}, side_{side}, own_{talk.find(key_of(file, side))} {}

  // False if the file has had bytes from there.
  BALEEN_HD BALEEN_OUTLINE bool aim_at(u64 offset) {
    if (start_of_file() == nullptr) talk_.open_body(own_, file_, Field::file_data);
    const u64 end = join_fragments();
    Memo::Entry* target = nullptr;
    Memo::Entry* oldest = nullptr;
    u32 fragments = 0;
    for_each_body([&](Memo::Entry& entry, const Body& body) {
      entry.key = ~file_;
      if (target == nullptr && body.size() == offset) target = &entry;
      if (body.state().is_fragment && fragments++ == 0) oldest = &entry;
    });
    if (target != nullptr) {
      target->key = file_;
    } else {
      if (fragments >= most_fragments) Body{talk_.memo(), *oldest}.close();
      Body::State& fresh = talk_.open_body(own_, file_, Field::file_data).state();
      fresh.base = offset;
      fresh.is_fragment = fresh.is_broken = true;
    }
    return offset >= end;
  }

  // A compound may write to a file before the server has given its id.
  BALEEN_HD void rename(u64 file) {
    own_.entry().key = key_of(file, side_);
    for_each_body([&](Memo::Entry& entry, const Body& /*body*/) { entry.key = entry.key == file_ ? file : ~file; });
  }

  BALEEN_HD BALEEN_OUTLINE void close() {
    const u64 end = join_fragments();
    bool is_whole = true;
    for_each_body([&](Memo::Entry& /*entry*/, const Body& body) { is_whole = is_whole && body.size() <= end; });
    for_each_body([&](Memo::Entry& /*entry*/, const Body& body) { body.close(is_whole); });
    own_.close();
  }

 private:
  static constexpr u32 most_fragments = 32;

  // Oldest first.
  template <class Visit>
  BALEEN_HD void for_each_body(const Visit& visit) const {
    for (Memo::Entry* entry = own_.entry().next; entry != nullptr; entry = entry->next) {
      const Body body{talk_.memo(), *entry};
      const Body::State& state = body.state();
      if (entry->kind == open_kind::body && state.transaction == own_.id() && state.side == side_ && body.is_file() &&
          !state.is_closed) {
        visit(*entry, body);
      }
    }
  }

  BALEEN_HD Memo::Entry* start_of_file() const {
    Memo::Entry* found = nullptr;
    for_each_body([&](Memo::Entry& entry, const Body& body) { found = body.state().is_fragment ? found : &entry; });
    return found;
  }

  // Gives how far the file has come without a hole.
  BALEEN_HD BALEEN_OUTLINE u64 join_fragments() const {
    Memo::Entry* start = start_of_file();
    if (start == nullptr) return 0;
    const Body whole{talk_.memo(), *start};
    for (u64 before = max_u64; whole.size() != before;) {
      before = whole.size();
      for_each_body([&](Memo::Entry& entry, const Body& part) {
        const u64 end = whole.size();
        if (!part.state().is_fragment || part.state().base > end || part.size() <= end) return;
        const auto known = static_cast<u32>(end - part.state().base);
        part.for_each_piece(known, max_u32, [&](Body::Piece piece) { whole.add(piece); });
        known == 0 ? talk_.memo().erase(entry) : part.close();
      });
    }
    return whole.size();
  }

  Dialogue& talk_;
  u64 file_;
  u32 side_;
  Transaction own_;
};

}  // namespace baleen::smb
