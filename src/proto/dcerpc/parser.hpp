#pragma once

#include "proto/dcerpc/channel.hpp"

namespace baleen::dcerpc {

// Straight over TCP or UDP.
class Parser {
 public:
  BALEEN_HD BALEEN_OUTLINE static u32 read(Dialogue& talk, Bytes unread) {
    if (!talk.is_datagram()) return Channel{talk, Channel::connection}.read(unread);
    const DatagramHeader header = DatagramHeader::of(unread);
    if (!header.is_valid) talk.count(Counter::dialogue_unparsed, unread.size());
    if (header.is_valid &&
        (header.type == type::request || header.type == type::response || header.type == type::fault))
      note(talk, header);
    return unread.size();
  }

  BALEEN_HD static void cross_gap(Dialogue& talk, u32 missing) {
    Channel{talk, Channel::connection}.cross_gap(missing);
  }

 private:
  BALEEN_HD static void note(Dialogue& talk, const DatagramHeader& header) {
    Cursor activity{{header.activity, uuid_size}};
    const u64 half = hash_pair(header.sequence, activity.big_endian(8));
    const u64 key = hash_pair(half, activity.big_endian(8));
    const u8 way = header.type == type::request ? direction::to_server : direction::to_client;
    Transaction own = talk.find(key);
    if (!own.exists()) {
      own = talk.begin(key);
      own.note(field::activity, {header.activity, uuid_size});
      own.note_number(field::call, header.sequence, 4);
      u8 bytes[interface_size];
      Writer out{{bytes, interface_size}};
      out.put({header.interface, uuid_size});
      out.put_big_endian(header.interface_version, 2);
      out.put_big_endian(header.interface_version >> 16, 2);
      out.put(1);
      own.note(Field::rpc_interface, out.written());
      own.note_number(Field::rpc_operation, header.operation, 2);
      own.reach(milestone::head, direction::both);
    }
    own.state().is_big_endian = header.is_big_endian;
    if (!own.notes().has(field::packet_type, way)) own.note_number(field::packet_type, header.type, 1, way);
    Fragments::add(own, way, header.stub.size(), header.ends_call);
    if (talk.wants(Field::rpc_stub)) add_stub(talk, own, header);
    if (way == direction::to_client && header.ends_call) own.close();
  }

  // Fragments are joined as they come, and shown whenever the stub has grown by a share.
  BALEEN_HD static void add_stub(Dialogue& talk, const Transaction& own, const DatagramHeader& header) {
    constexpr u32 longest = 48 * kib;  // with the next fragment, it is a note
    Memo::Entry& stub = talk.value(kept::stub, hash_pair(own.id(), talk.side()));
    talk.memo().append(stub, header.stub);
    u32& shown = stub.as<u32>();
    const bool ends = header.ends_call || stub.size > longest;
    if (stub.size > shown && (ends || stub.size - shown >= shown / 4)) {
      own.withdraw(Field::rpc_stub);
      own.note(Field::rpc_stub, stub.bytes(), talk.direction());
      own.reach(milestone::body, talk.direction());
      shown = stub.size;
    }
    if (ends) talk.memo().erase(stub);
  }
};

}  // namespace baleen::dcerpc
