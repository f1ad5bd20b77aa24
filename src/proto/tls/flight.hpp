#pragma once

#include "proto/tls/parser.hpp"

namespace baleen::tls {

// What one side says in the clear.
struct Flight {
  Bytes ssl2_version;  // if it opens in that framing
  Bytes hello;         // the body of its first
  Bytes certificates;  // the body of that message
  bool has_hello = false;
  bool from_client = false;
  bool has_certificates = false;
  bool changes_cipher = false;
};

// Handshake messages pay no heed to the borders of records, but mostly one record holds them all. If not, they are
// joined in what scratch(size) gives.
template <class Scratch>
BALEEN_HD Bytes joined_handshake(Bytes records, const Scratch& scratch, bool& changes_cipher) {
  Writer joined;
  for (Cursor in{records}; !in.rest.empty() && !changes_cipher;) {
    const u8 type = in.byte();
    in.skip(2);
    const Bytes fragment = in.sized(2);
    changes_cipher = type == record_type::change_cipher_spec;
    if (type != record_type::handshake) continue;
    if (joined.buffer.empty() && in.rest.empty()) return fragment;
    if (joined.buffer.empty()) joined.buffer = scratch(records.size());
    joined.put(fragment);
  }
  return joined.written();
}

// The records are those from the start of a stream.
template <class Scratch>
BALEEN_HD Flight read_flight(Bytes records, const Scratch& scratch) {
  Flight flight;
  if (records.size() >= record_header_size && records[0] >= 0x80) {
    flight.ssl2_version = records.slice(records[2] == 1 ? 3 : 5, 2);
    records = records.from(2 + (Cursor{records}.be16() & 0x7fff));
  }
  for (Cursor in{joined_handshake(records, scratch, flight.changes_cipher)}; !in.rest.empty();) {
    const u8 type = in.byte();
    const Bytes body = in.sized(3);
    if (in.overrun) break;
    if (type == handshake_type::certificate) {
      flight.certificates = body;
      flight.has_certificates = true;
      break;
    }
    if (flight.has_hello || (type != handshake_type::client_hello && type != handshake_type::server_hello)) continue;
    flight.hello = body;
    flight.has_hello = true;
    flight.from_client = type == handshake_type::client_hello;
  }
  return flight;
}

}  // namespace baleen::tls
