#pragma once

#include "base/cursor.hpp"
#include "proto/message.hpp"

// The record layer of TLS (RFC 8446, section 5, and its predecessors).
namespace baleen::tls {

constexpr u32 record_header_size = 5;
constexpr u32 handshake_header_size = 4;
constexpr u32 heartbeat_header_size = 3;

namespace record_type {
constexpr u8 change_cipher_spec = 20;
constexpr u8 alert = 21;
constexpr u8 handshake = 22;
constexpr u8 application_data = 23;
constexpr u8 heartbeat = 24;
}  // namespace record_type

namespace handshake_type {
constexpr u8 client_hello = 1;
constexpr u8 server_hello = 2;
constexpr u8 certificate = 11;
constexpr u8 certificate_request = 13;
constexpr u8 server_hello_done = 14;
}  // namespace handshake_type

BALEEN_HD constexpr bool is_record_type(u8 type) {
  return type >= record_type::change_cipher_spec && type <= record_type::heartbeat;
}
BALEEN_HD constexpr bool is_record_version(u16 version) { return version >> 8 == 3 || version >> 8 == 0x7f; }

// SSL 2 framing, in which a client can also offer later versions.
BALEEN_HD inline bool is_ssl2_hello(Bytes start) {
  return start.size() >= record_header_size && start[0] >= 0x80 && start[2] == 1 && (start[3] == 0 || start[3] == 3) &&
         start[4] <= 3;
}

BALEEN_HD inline Probe probe(Bytes start, bool to_server) {
  if (start.size() < record_header_size) return Probe::unsure;
  if (to_server && is_ssl2_hello(start)) return Probe::yes;
  const bool fits = to_server ? start[0] == record_type::handshake
                              : start[0] >= record_type::alert && start[0] <= record_type::application_data;
  return fits && start[1] == 3 && start[2] <= 3 ? Probe::yes : Probe::no;
}

struct SideState {
  u64 start = 0;
  u64 cursor = 0;
  u32 record_left = 0;       // of a record that is being skipped
  u32 handshake_header = 0;  // type and length, as far as they have come
  u32 handshake_left = 0;
  u8 handshake_header_size = 0;
  u8 reached = 0;        // milestones
  bool settled = false;  // no more can be learned from this side's handshake
  bool ciphered = false;
  bool lost = false;
  bool speaks_ssl2 = false;
  BALEEN_FILL_TO(u64);
};

struct State {
  SideState sides[2];
  u16 heartbeat_size = 0;  // of a ciphered one that awaits its answer
  u8 heartbeat_side = 0;
  bool has_data = false;

  BALEEN_HD void start(u32 side, u64 position) { sides[side] = {position, position}; }
  BALEEN_HD u64 keep_from(u32 side) const { return sides[side].settled ? sides[side].cursor : sides[side].start; }

  // Once a side is ciphered, its records say nothing but where they end.
  BALEEN_HD bool skip_to(u32 side, u64 end, bool needs_boundaries) {
    if (!sides[side].lost && (needs_boundaries || !sides[side].ciphered)) return false;
    sides[side].lost = true;
    sides[side].cursor = end;
    return true;
  }
};

// A message is all the records from the stream's start, so that a rule can name both the hello and the certificate.
template <class Input>
class Parser {
 public:
  static constexpr u32 largest_handshake = 256 * kib;

  BALEEN_HD Parser(State& state, Input& in) : state_{state}, in_{in}, side_{state.sides[in.side()]} {}

  BALEEN_HD BALEEN_OUTLINE void advance() {
    const u8 reached_before = side_.reached;
    u64 handshake_end = 0;
    while (!side_.lost && side_.cursor < in_.end) {
      const u8 reached = side_.reached;
      if (side_.record_left > 0) {
        skip_record();
      } else if (!read_record()) {
        break;
      }
      if (side_.reached != reached) handshake_end = side_.cursor;
    }
    if (side_.reached != reached_before) {
      in_.emit(Message{
          in_.stream.between(side_.start, handshake_end), 0, 0, {}, static_cast<u8>(side_.reached & ~reached_before)});
    }
    if (side_.lost) side_.cursor = in_.end;
  }

  BALEEN_HD void cross_gap(u32 /*missing*/) { lose(); }
  BALEEN_HD void finish() {}

 private:
  BALEEN_HD void lose() {
    if (!side_.lost && !side_.settled) in_.tally.add(Counter::tls_invalid);
    side_.lost = side_.settled = true;
    side_.cursor = in_.end;
  }

  // Ciphered records may be leapt over unread, so nothing is said of them.
  BALEEN_HD void report_oddity(Bytes bytes) {
    if (!side_.ciphered) in_.emit(Message{bytes, 0, 0, {}, milestone::oddity});
  }

  BALEEN_HD void report(Anomaly fault, Bytes record) {
    Message message{record.first(record_header_size), 0, 0, {}, milestone::oddity};
    message.fault = fault;
    in_.emit(message);
  }

  // Ciphered heartbeats show only their sizes, and an answer that is longer than its request leaks memory. They are
  // followed until data flows, since from then on records may be leapt over.
  BALEEN_HD void take_ciphered_heartbeat(Bytes record, u16 size) {
    if (state_.has_data) return;
    const bool answers = state_.heartbeat_size != 0 && state_.heartbeat_side != in_.side();
    if (answers && size > state_.heartbeat_size) report(Anomaly::tls_dataleak_heartbeat_mismatch, record);
    if (!answers && state_.heartbeat_size != 0) report(Anomaly::tls_invalid_heartbeat_message, record);
    state_.heartbeat_size = answers ? 0 : size;
    state_.heartbeat_side = static_cast<u8>(in_.side());
  }

  BALEEN_HD bool reports_records() const {
    const TlsSettings& settings = in_.settings.tls;
    return settings.reports_records && !(side_.ciphered && settings.encryption == EncryptionHandling::bypass);
  }

  BALEEN_HD void skip_record() {
    const auto size = static_cast<u32>(lesser<u64>(side_.record_left, in_.end - side_.cursor));
    side_.cursor += size;
    side_.record_left -= size;
    if (side_.record_left == 0) in_.boundary = side_.cursor;
  }

  // False if it has to wait for more.
  BALEEN_HD bool read_record() {
    const Bytes unread = in_.from(side_.cursor);
    if (unread.size() < record_header_size) return false;
    if (unread[0] >= 0x80 && (side_.cursor == side_.start || side_.speaks_ssl2)) return read_ssl2_record(unread);
    side_.speaks_ssl2 = false;
    Cursor in{unread};
    const u8 type = in.byte();
    const u16 version = in.be16();
    const u32 size = in.be16();
    if (!is_record_type(type) || !is_record_version(version)) {
      report_oddity(unread.first(record_header_size));
      lose();
      return false;
    }
    if (reports_records()) {
      if (in.rest.size() < size) return false;
      in_.emit(Message{unread.first(record_header_size + size), 0, 0, {}, milestone::record});
    }
    if (type == record_type::heartbeat && !side_.ciphered && size >= heartbeat_header_size) {
      if (in.rest.size() < heartbeat_header_size) return false;
      report_oddity(unread.first(record_header_size + heartbeat_header_size));
    }
    if (type == record_type::handshake && !side_.settled) {
      const Bytes fragment = in.take(size);
      if (in.overrun) return false;
      read_handshake(fragment);
    }
    if (type == record_type::heartbeat && side_.ciphered) take_ciphered_heartbeat(unread, static_cast<u16>(size));
    if (type == record_type::alert && size == 1 && !side_.ciphered) report(Anomaly::tls_invalid_alert_message, unread);
    if (type == record_type::change_cipher_spec) side_.settled = side_.ciphered = true;
    if (type == record_type::application_data) note_application_data();
    side_.cursor += record_header_size;
    side_.record_left = size;
    skip_record();
    if (!side_.settled && side_.cursor - side_.start > largest_handshake) {
      in_.tally.add(Counter::tls_handshake_limit);
      side_.settled = true;
    }
    return true;
  }

  // Of SSL 2's own messages, only the hello and an error are read.
  BALEEN_HD bool read_ssl2_record(Bytes unread) {
    const u32 size = 2 + (Cursor{unread}.be16() & 0x7fff);
    const bool is_error = size == record_header_size && unread[2] == 0;
    if (is_error) report(Anomaly::tls_error_message_encountered, unread);
    if (size == 2) report(Anomaly::tls_invalid_sslv2_header, unread);
    if (size < record_header_size || is_error || side_.speaks_ssl2) lose();
    if (side_.lost || unread.size() < size) return false;
    in_.boundary = side_.cursor += size;
    side_.reached |= milestone::opening;
    return side_.speaks_ssl2 = true;
  }

  // A client's early data comes before the server's hello, and the handshake is still to be seen then.
  BALEEN_HD void note_application_data() {
    side_.settled = side_.ciphered = true;
    const bool early = in_.to_server && side_.reached != 0 && state_.sides[1].reached == 0 && !state_.sides[1].lost;
    in_.encrypted = in_.encrypted || !early;
    state_.has_data = state_.has_data || !early;
  }

  BALEEN_HD void read_handshake(Bytes fragment) {
    while (!fragment.empty() && !side_.settled) {
      if (side_.handshake_header_size < handshake_header_size) {
        side_.handshake_header = side_.handshake_header << 8 | fragment[0];
        side_.handshake_left = side_.handshake_header & 0xffffff;
        fragment = fragment.from(1);
        if (++side_.handshake_header_size < handshake_header_size) continue;
      }
      const u32 size = lesser(side_.handshake_left, fragment.size());
      fragment = fragment.from(size);
      side_.handshake_left -= size;
      if (side_.handshake_left == 0) end_handshake_message(static_cast<u8>(side_.handshake_header >> 24));
    }
  }

  BALEEN_HD void end_handshake_message(u8 type) {
    side_.handshake_header_size = 0;
    if (type == handshake_type::client_hello || type == handshake_type::server_hello)
      side_.reached |= milestone::opening;
    if (type != handshake_type::certificate) return;
    side_.reached |= milestone::head;
    side_.settled = true;
  }

  State& state_;
  Input& in_;
  SideState& side_;
};

}  // namespace baleen::tls
