#pragma once

#include <cstring>

#include "baleen/setup.hpp"

namespace baleen {

// What every hook can see and do. At the end of a flow there is no packet, and what acts on one does nothing.
// What is done to a rebuilt datagram is done to the fragment that completed it, and what is done to a packet in a
// tunnel is done to the frame that carried it.
class Visit {
 public:
  // What the hooks of one module share for one packet, or for the end of a flow.
  struct Occasion {
    const chain::Turn& turn;
    chain::Passage* passage;
    const FlowTotals& totals;
    const Endpoints* flow_ends;  // if there is no passage
    EventPlace place;
    bool from_client = true;
    bool is_repeat = false;  // another lane makes the same visit, and only that one counts
    bool is_dropped = false;
  };

  BALEEN_HD explicit Visit(Occasion& occasion) : at_{occasion} {}

  // Addresses, ports and protocol, from sender to receiver. At the end of a flow the client is the sender.
  BALEEN_HD const Endpoints& ends() const { return packet() != nullptr ? packet()->ends : *at_.flow_ends; }
  BALEEN_HD u64 time_us() const { return packet() != nullptr ? packet()->time_us : at_.totals.latest_us; }
  // The last that a hook returned for this packet, or 0.
  BALEEN_HD u32 class_key() const { return packet() != nullptr ? at_.passage->class_key : 0; }

  // These three are for modules with a Flow. A packet such as ARP's or a fragment has none, and gets a blank Flow.
  BALEEN_HD bool has_flow() const { return at_.totals.first_packet != 0; }
  BALEEN_HD bool from_client() const { return at_.from_client; }
  BALEEN_HD const FlowTotals& totals() const { return at_.totals; }

  // The packet does not leave, and no further hook sees it.
  BALEEN_HD void drop() {
    skip_later_modules();
    mark(chain::mark::dropped);
    at_.is_dropped = true;
  }
  // On a live link its sender is also told, by a TCP reset or an ICMP error.
  BALEEN_HD void reject() {
    drop();
    mark(chain::mark::rejected);
  }
  BALEEN_HD void skip_later_modules() {
    if (packet() != nullptr) at_.passage->position = chain::Passage::gone;
  }

  // Each hands out a copy of the frame as it is at the chain's end, whether it is dropped or not: to the module's
  // on_host, to the device of --tap, and to the file of --dump.
  BALEEN_HD void to_host() { mark(at_.turn.seat.callback_mark); }
  BALEEN_HD void to_kernel() { mark(chain::mark::for_kernel); }
  BALEEN_HD void dump() { mark(chain::mark::dumped); }

  // It takes the module's Event, which the module's `report` later spells out.
  template <class Event>
  BALEEN_HD void emit(const Event& event) {
    static_assert(std::is_trivially_copyable_v<Event> && sizeof(Event) <= chain::Emitted::largest_body);
    chain::Emitted* slot = at_.is_repeat ? nullptr : effects().events.reserve(1);
    if (slot == nullptr) return;
    *slot = {at_.place,
             {time_us(), packet() != nullptr ? packet()->number : 0},
             ends(),
             at_.totals,
             at_.turn.seat.module,
             at_.from_client};
    memcpy(slot->body, &event, sizeof event);
  }

  BALEEN_HD void count(ModuleCounter counter, u64 amount = 1) {
    if (!at_.is_repeat) add_to(&effects().counters[counter.index], amount);
  }

  // A key that is new starts from 0. Of the values set for one key, that of the latest packet stands.
  BALEEN_HD void add(const Table& table, const TableKey& key, u64 amount = 1) { write(table, key, amount, false); }
  BALEEN_HD void set(const Table& table, const TableKey& key, u64 value) { write(table, key, value, true); }

 protected:
  BALEEN_HD Occasion& occasion() const { return at_; }
  BALEEN_HD const chain::Effects& effects() const { return at_.turn.effects; }
  BALEEN_HD const Packet* packet() const { return at_.passage != nullptr ? at_.passage->packet : nullptr; }

  BALEEN_HD void mark(u32 marks) {
    if (packet() != nullptr) fetch_or(&effects().passages[at_.passage->frame].marks, marks);
  }

 private:
  // A flow that times out counts as its first packet.
  BALEEN_HD void write(const Table& table, const TableKey& key, u64 value, bool replaces) {
    if (at_.is_repeat) return;
    const EventPlace& place = at_.place;
    const u32 within_packet = at_.turn.seat.module << 6 | place.tunnels_to_spare << 3 | static_cast<u32>(place.cause);
    const u64 stamp = place.number << 13 | within_packet;
    effects().writes.push({key, value, stamp, 0, table.index(), replaces});
  }

  Occasion& at_;
};

// The next bytes of one direction of a TCP connection, in order and each once. Its packet is the one that released
// them.
class StreamChunk : public Visit {
 public:
  BALEEN_HD StreamChunk(Occasion& occasion, Bytes bytes, u64 offset, bool follows_gap)
      : Visit{occasion}, bytes_{bytes}, offset_{offset}, follows_gap_{follows_gap} {}

  // Never empty.
  BALEEN_HD Bytes bytes() const { return bytes_; }
  // From the start of the stream, with gaps counted.
  BALEEN_HD u64 offset() const { return offset_; }
  // The bytes before it never came, or their packets did not reach this module.
  BALEEN_HD bool follows_gap() const { return follows_gap_; }

 private:
  Bytes bytes_;
  u64 offset_;
  bool follows_gap_;
};

}  // namespace baleen
