#pragma once

#include "flow/flow_batch.hpp"
#include "proto/tls/parser.hpp"

namespace baleen {

// Where the clear part of a TLS handshake lies in the two streams, which keep it until the rules have seen all of it.
// Sides are those of the steps.
class OpenHandshake {
 public:
  BALEEN_HD bool has_begun() const { return has_begun_; }
  BALEEN_HD bool is_open() const { return has_begun_ && !(is_logged_ && sides_[0].is_past && sides_[1].is_past); }

  // A side that has not spoken is expected to start at what it has released.
  BALEEN_HD void begin(const u64 (&released)[2]) {
    *this = {};
    for (u32 side = 0; side < 2; ++side) sides_[side] = {released[side], released[side]};
    has_begun_ = true;
  }

  BALEEN_HD void start_side(u32 side, u64 position) {
    if (sides_[side].from != position) sides_[side] = {position, position};
  }

  BALEEN_HD Bytes records(u32 side, const Stream* streams) const {
    return streams[side].between(sides_[side].from, sides_[side].end);
  }

  // Takes in the records that have been acknowledged by this step.
  BALEEN_HD void read(const Step& step, u32 client_side, const Stream* streams) {
    Side& own = sides_[step.side];
    own.read(streams[step.side], step.gaps().empty() ? step.released : step.gaps()[0].position);
    if (!step.gaps().empty()) own.is_done = true;
    sides_[1 - step.side].read(streams[1 - step.side], step.peer_acknowledged);
    const Side& answer = sides_[1 - client_side];
    const bool is_all_said = answer.has_said_hello && !answer.asks_for_certificate;
    is_due_ = is_due_ || is_all_said || (sides_[client_side].is_done && (answer.is_done || answer.has_said_hello));
  }

  // After the step's messages. True, once, when the handshake is to be logged.
  BALEEN_HD bool leave(const Step& step) {
    Side& own = sides_[step.side];
    own.is_past = own.is_done && step.released >= own.end;
    const bool is_over = (step.packet == nullptr && step.side == 1) || step.released > own.from + longest;
    if (is_over) sides_[0].is_past = sides_[1].is_past = true;
    if (is_logged_ || !(is_due_ || is_over)) return false;
    return is_logged_ = true;
  }

  BALEEN_HD void keep(Stream* streams) const {
    for (u32 side = 0; side < 2 && is_open(); ++side) streams[side].keep(sides_[side].from);
  }

 private:
  static constexpr u32 longest = 64 * kib;

  struct Side {
    u64 from = 0;
    u64 end = 0;  // of its whole records
    u32 message_left = 0;
    bool asks_for_certificate = false;
    bool has_said_hello = false;  // a server, up to its ServerHelloDone
    bool is_done = false;
    bool is_past = false;  // all of it has been released

    BALEEN_HD void read(const Stream& stream, u64 limit) {
      while (!is_done && end + tls::record_header_size <= limit) {
        Cursor in{stream.between(end, limit)};
        const bool is_ssl2 = end == from && tls::is_ssl2_hello(in.rest);
        const u8 type = is_ssl2 ? tls::record_type::handshake : in.byte();
        is_done = type < tls::record_type::change_cipher_spec || type > tls::record_type::handshake;
        if (!is_ssl2) in.skip(2);
        const Bytes fragment = in.take(in.be16() & 0x7fff);
        if (is_done || in.overrun) return;
        if (!is_ssl2 && type == tls::record_type::handshake) note_messages(fragment);
        end = limit - in.rest.size();
        is_done = type == tls::record_type::change_cipher_spec || end - from > longest;
      }
    }

    // It stops for good at a header that two records share, which only delays the record.
    BALEEN_HD void note_messages(Bytes fragment) {
      while (message_left < fragment.size()) {
        Cursor in{fragment.from(message_left)};
        const u32 header = in.be32();
        asks_for_certificate = asks_for_certificate || header >> 24 == tls::handshake_type::certificate_request;
        has_said_hello = has_said_hello || header >> 24 == tls::handshake_type::server_hello_done;
        message_left = in.overrun ? max_u32 : header & 0xffffff;
        fragment = in.rest;
      }
      message_left -= fragment.size();
    }
  };

  Side sides_[2];
  bool has_begun_ = false;
  bool is_due_ = false;
  bool is_logged_ = false;
};

}  // namespace baleen
