#pragma once

#include "proto/dns/wire.hpp"
#include "proto/message.hpp"

namespace baleen::dns {

constexpr u8 all_milestones = milestone::opening | milestone::complete;

// DNS has no signature, so this is only asked on its ports.
BALEEN_HD inline Probe probe_message(Bytes message, bool to_server) {
  Cursor in{message};
  const Header header = read_header(in);
  const bool has_entries = header.counts[0] + header.counts[1] + header.counts[2] + header.counts[3] > 0;
  if (!is_well_formed(message) || (!has_entries && !in.rest.empty())) return Probe::no;
  return header.is_response() == to_server ? Probe::reversed : Probe::yes;
}

BALEEN_HD inline Probe probe_stream(Bytes start, bool to_server) {
  Cursor in{start};
  const Bytes message = in.sized(2);
  return in.overrun ? Probe::unsure : probe_message(message, to_server);
}

struct State {
  u64 cursors[2] = {};  // at the next message's length
  bool lost[2] = {};    // after a gap
  u32 transactions = 0;

  BALEEN_HD void start(u32 side, u64 position) { cursors[side] = position; }
  BALEEN_HD u64 keep_from(u32 side) const { return cursors[side]; }
};

// DNS over TCP, where each message is led by its length.
template <class Input>
class Parser {
 public:
  BALEEN_HD Parser(State& state, Input& in) : state_{state}, in_{in}, cursor_{state.cursors[in.side()]} {}

  BALEEN_HD void advance() {
    bool& lost = state_.lost[in_.side()];
    if (lost) {
      const Probe probe = probe_stream(in_.from(cursor_), in_.to_server);
      if (probe == Probe::unsure) return;
      lost = probe != Probe::yes;
    }
    if (lost) return finish();
    for (Cursor rest{in_.from(cursor_)};;) {
      const Bytes message = rest.sized(2);
      if (rest.overrun) return;
      in_.boundary = cursor_ += 2 + message.size();
      in_.emit(Message{{message.data() - 2, message.size() + 2}, 2, state_.transactions++, {}, all_milestones});
    }
  }

  BALEEN_HD void cross_gap(u32 /*missing*/) {
    finish();
    state_.lost[in_.side()] = true;
  }

  BALEEN_HD void finish() {
    if (cursor_ < in_.end) in_.tally.add(Counter::dns_invalid);
    cursor_ = in_.end;
  }

 private:
  State& state_;
  Input& in_;
  u64& cursor_;
};

}  // namespace baleen::dns
