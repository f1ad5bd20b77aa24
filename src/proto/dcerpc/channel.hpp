#pragma once

#include "base/hash.hpp"
#include "proto/dcerpc/fragments.hpp"
#include "proto/dcerpc/wire.hpp"
#include "proto/dialogue/dialogue.hpp"

namespace baleen::dcerpc {

// One side of a connection or of a named pipe, whose bytes may come cut anywhere. A transaction is a call.
class Channel {
 public:
  static constexpr u64 connection = max_u64;  // the id of one that is no pipe

  // `carrier` is notes for each transaction that begins.
  BALEEN_HD Channel(Dialogue& talk, u64 id, Bytes carrier = {})
      : talk_{talk},
        id_{id},
        carrier_{carrier},
        entry_{talk.value(kept::channel, hash_pair(id, talk.side()))},
        state_{entry_.as<State>()},
        latest_{talk.no_transaction()} {}

  BALEEN_HD static void close(Dialogue& talk, u64 id) {
    for (u32 side = 0; side < 2; ++side) talk.forget(kept::channel, hash_pair(id, side));
    for (Memo::Entry* entry = talk.memo().oldest(Memo::Shelf::known); entry != nullptr; entry = entry->next) {
      if (entry->kind == kept::context && entry->as<u64>() == id) talk.memo().erase(*entry);
    }
  }

  BALEEN_HD static bool is_open(Dialogue& talk, u64 id) {
    return talk.recall(kept::channel, hash_pair(id, 0)).exists();
  }

  // That of the last header that was read.
  BALEEN_HD Transaction latest() const { return latest_; }

  // Takes at least a byte, and no more than one packet.
  BALEEN_HD BALEEN_OUTLINE u32 read(Bytes bytes) {
    if (!entry_.exists()) return bytes.size();
    if (state_.left > 0) return read_rest(bytes.first(state_.left));
    if (entry_.size == 0 && bytes.size() >= head_size(bytes) && Header::of(bytes).is_plausible()) {
      const Bytes head = bytes.first(head_size(bytes));
      take_head(head);
      return head.size();
    }
    if (entry_.size == 0 && bytes[0] != 5) return pass_over(find_byte(bytes, 5));
    const Bytes part = bytes.first(head_size(entry_.bytes()) - entry_.size);
    talk_.memo().append(entry_, part);
    const Bytes head = entry_.bytes();
    if (head.size() >= Header::size && !Header::of(head).is_plausible()) {
      talk_.memo().drop_front(entry_, pass_over(find_byte(head, 5, 1)));
    } else if (head.size() >= head_size(head)) {
      talk_.memo().clear(entry_);
      take_head(head);
    }
    return part.size();
  }

  BALEEN_HD void cross_gap(u32 missing) {
    talk_.memo().clear(entry_);
    const Body stub = talk_.find_body(key_of(state_.call));
    talk_.skip(stub, missing);
    state_.left = missing != 0 && missing < state_.left ? state_.left - missing : 0;
    if (state_.left == 0) stub.close(false);
  }

 private:
  static constexpr u32 longest_binding = 16 * kib;  // 255 offers fit

  struct State {
    u32 left;  // of the packet
    u32 call;
    u8 type;
    bool is_last;
  };

  BALEEN_HD u64 key_of(u32 call) const { return hash_pair(id_, call); }

  // As much as has to be at hand, as far as the start tells.
  // Rules count from where Suricata starts a stub: before a request's object, and over TCP before a response's hint.
  BALEEN_HD u32 head_size(Bytes start) const {
    if (start.size() < Header::size) return Header::size;
    const Header header = Header::of(start);
    const bool binds = header.type >= type::bind && header.type <= type::alter_context_response;
    const bool has_call_header = header.type == type::request || (header.type == type::response && id_ != connection);
    const u32 wanted = has_call_header ? Header::call_size : (binds ? longest_binding : Header::size);
    return greater(lesser<u32>(wanted, header.length), Header::size);
  }

  BALEEN_HD u32 pass_over(u32 size) const {
    talk_.count(Counter::dialogue_unparsed, size);
    return size;
  }

  BALEEN_HD u32 read_rest(Bytes bytes) {
    if (state_.type <= type::response) talk_.find_body(key_of(state_.call)).add(talk_.piece_of(bytes));
    state_.left -= bytes.size();
    if (state_.left == 0) end_packet();
    return bytes.size();
  }

  BALEEN_HD void end_packet() {
    const Body stub = talk_.find_body(key_of(state_.call));
    stub.state().is_paused = false;
    if (!state_.is_last) return;
    if (id_ == connection) talk_.end_message();
    stub.close();
    if (Header{0, 0, state_.type}.is_answer()) talk_.find(key_of(state_.call)).close();
  }

  BALEEN_HD BALEEN_OUTLINE void take_head(Bytes head) {
    const Header header = Header::of(head);
    state_ = {header.length - head.size(), header.call, header.type, header.is_last() || !header.has_stub()};
    if (talk_.is_watched() && (header.type <= type::alter_context_response || header.is_answer())) note(header, head);
    if (state_.left == 0) end_packet();
  }

  BALEEN_HD void note(const Header& header, Bytes head) {
    const u8 way = header.is_answer() ? direction::to_client : direction::to_server;
    Transaction own = talk_.find(key_of(header.call));
    const bool continues = header.type == type::request && !header.is_first() && own.exists() &&
                           own.notes().number(field::packet_type, way) == type::request;
    if (!header.is_answer() && !continues) own.close();  // the same number again: nothing will answer the first
    if (!own.exists() || own.state().is_closed) {
      own = talk_.begin(key_of(header.call));
      talk_.memo().append(own.entry(), carrier_);
      own.note_number(field::call, header.call, 4);
      own.note_number(field::minor_version, header.minor_version, 1);
      own.reach(milestone::opening, direction::both);
    }
    latest_ = own;
    own.state().is_big_endian = header.is_big_endian;
    const bool is_news = !own.notes().has(field::packet_type, way);
    if (is_news) own.note_number(field::packet_type, header.type, 1, way);
    if (header.type == type::request && is_news) note_request(own, header.body_of(head));
    if (header.has_stub()) {
      Fragments::add(own, way, state_.left, header.is_last());
      if (talk_.wants(Field::rpc_stub) && !talk_.find_body(key_of(header.call)).exists())
        talk_.open_body(own, key_of(header.call), Field::rpc_stub);
      talk_.find_body(key_of(header.call)).state().is_paused = true;
    }
    if (header.type == type::bind_nak) {
      for_each_offer(own.notes().last(field::binding, direction::to_server),
                     [&](const Offer& offer) { talk_.forget(kept::context, hash_pair(id_, offer.context)); });
    }
    if (header.type < type::bind || header.type == type::bind_nak) return;
    if (header.is_answer()) accept_offers(own.notes().last(field::binding, direction::to_server), head);
    if (!header.is_answer()) accept_offers(head, {});
    own.note(field::binding, head, way);
  }

  BALEEN_HD void note_request(const Transaction& own, Reader in) {
    in.skip(4);
    Memo::Entry& context = talk_.recall(kept::context, hash_pair(id_, in.word()));
    if (context.exists()) own.note(Field::rpc_interface, context.bytes());
    own.note_number(Field::rpc_operation, in.word(), 2);
    own.reach(milestone::head, direction::both);
  }

  // A client need not wait for the answer, so an offer holds until that refuses it.
  BALEEN_HD void accept_offers(Bytes bind, Bytes answer) {
    u32 index = 0;
    for_each_offer(bind, [&](const Offer& offer) {
      const u64 key = hash_pair(id_, offer.context);
      const u16 result = result_in(answer, index++).code;
      if (result != 0 && result != Result::none) return talk_.forget(kept::context, key);
      u8 bytes[interface_size];
      Writer out{{bytes, interface_size}};
      out.put({offer.uuid, uuid_size});
      out.put_big_endian(offer.major_version, 2);
      out.put_big_endian(offer.minor_version, 2);
      out.put(Header::of(bind).is_first() ? 1 : 0);
      talk_.remember(kept::context, key, out.written()).as<u64>() = id_;
    });
  }

  Dialogue& talk_;
  u64 id_;
  Bytes carrier_;
  Memo::Entry& entry_;  // its bytes are a head that has not all come
  State& state_;
  Transaction latest_;
};

}  // namespace baleen::dcerpc
