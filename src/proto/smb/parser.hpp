#pragma once

#include "proto/smb/audit.hpp"
#include "proto/smb/probe.hpp"
#include "proto/smb/session.hpp"
#include "proto/smb/smb1.hpp"
#include "proto/smb/smb2.hpp"

namespace baleen::smb {

// Finds the messages in NetBIOS's frames. One that is long and moves a file's data is read as it comes.
class Parser {
 public:
  BALEEN_HD BALEEN_OUTLINE u32 read(Dialogue& talk, Bytes unread) {
    Side& own = sides_[talk.side()];
    if (own.left > 0) return read_rest(talk, own, unread.first(own.left));
    if (own.is_lost) {
      const u32 passed = seek(talk, own, unread);
      if (passed > 0 || own.is_lost) return passed;
    }
    if (unread.size() < frame_header_size) return 0;
    const u32 size = Cursor{unread}.be32() & 0xffffff;
    const Bytes record = unread.first(frame_header_size + size);
    const Bytes message = record.from(frame_header_size);
    if (message.size() < lesser(size, 4U)) return 0;
    // A connection that was picked up midstream may start within a message, or with a keep-alive's byte.
    bool& has_spoken = session_.has_spoken[talk.side()];
    const bool is_empty = size == 0 && has_spoken;
    if (unread[0] != 0 ? unread[0] < 0x81 || unread[0] > 0x85 || size > kib : !is_empty && !has_marker(message)) {
      if (has_spoken) talk.raise(talk.no_transaction(), Event::malformed_data);
      own.is_lost = true;
      return 1;
    }
    const bool is_read = unread[0] == 0 && size > 0 && message[0] >= smb2_marker && talk.is_watched();
    if (is_read && message.size() < size && !can_start_early(talk, message, size)) return 0;
    has_spoken = true;
    own = {{}, size - message.size()};
    if (is_read) read_message(talk, own, record);
    if (unread[0] == 0 && size > 0 && message[0] < smb2_marker) {
      own.destination.kind = Destination::Kind::sealed;
      talk.count(Counter::encrypted, message.size());
    }
    if (own.left == 0) end_record(talk, own);
    return record.size();
  }

  BALEEN_HD BALEEN_OUTLINE void cross_gap(Dialogue& talk, u32 missing) {
    Side& own = sides_[talk.side()];
    const Destination& destination = own.destination;
    if (destination.kind == Destination::Kind::file)
      talk.skip(talk.find_body(destination.key), lesser(missing, own.data_left));
    if (destination.kind == Destination::Kind::pipe) dcerpc::Channel{talk, destination.key}.cross_gap(0);
    own.data_left -= lesser(missing, own.data_left);
    own.is_lost = missing == 0 || missing > own.left;
    own.left = own.is_lost ? 0 : own.left - missing;
    if (own.left == 0) own.destination = {};
  }

 private:
  static constexpr u32 most_operations = 64;  // in a compound
  static constexpr u32 enough_of_a_head = 256;

  struct Side {
    Destination destination;
    u32 left;  // of the frame
    u32 data_left : 31;
    bool is_lost : 1;
  };

  BALEEN_HD static bool has_marker(Bytes message) {
    return message.size() >= 4 && message[0] >= first_marker && equal(message.slice(1, 3), literal<"SMB">());
  }

  BALEEN_HD static bool wants_frames(const Dialogue& talk) {
    return talk.settings().wanted.has_any(field::nbss_record, own_field(13));
  }

  BALEEN_HD static bool can_start_early(const Dialogue& talk, Bytes start, u32 size) {
    if (start.size() < enough_of_a_head || (size <= mib && wants_frames(talk))) return false;
    if (size > mib) return start.size() >= 64 * kib;
    const Operation first = start[0] == smb1_marker ? Smb1Reader{start}.read() : Smb2Reader{start}.read();
    return first.next_at == 0 && first.data_size > 0 && first.data_at + dcerpc::Header::size <= start.size();
  }

  BALEEN_HD static u32 seek(Dialogue& talk, Side& own, Bytes unread) {
    const u32 at = find_frame(unread);
    own.is_lost = at == unread.size();
    const u32 passed = own.is_lost ? at - lesser(at, frame_header_size + 3) : at;
    talk.count(Counter::dialogue_unparsed, passed);
    return passed;
  }

  BALEEN_HD u32 read_rest(Dialogue& talk, Side& own, Bytes bytes) {
    const Bytes data = bytes.first(own.data_left);
    Session{talk, session_}.pour(own.destination, data);
    if (own.destination.kind == Destination::Kind::sealed) talk.count(Counter::encrypted, bytes.size());
    own.data_left -= data.size();
    own.left -= bytes.size();
    if (own.left == 0) end_record(talk, own);
    return bytes.size();
  }

  BALEEN_HD void end_record(Dialogue& talk, Side& own) {
    Session{talk, session_}.end_data(own.destination);
    own = {};
  }

  BALEEN_HD BALEEN_OUTLINE void read_message(Dialogue& talk, Side& own, Bytes record) {
    Bytes message = record.from(frame_header_size);
    const bool is_smb1 = message[0] == smb1_marker;
    Smb1Reader chain{message};
    Operation operation = is_smb1 ? chain.read() : Smb2Reader{message}.read();
    Session session{talk, session_};
    for (u32 count = 1;; ++count) {
      if (operation.version == 0) return talk.raise(talk.no_transaction(), Event::malformed_data);
      const Bytes data = message.slice(operation.data_at, operation.data_size);
      if (talk.wants_events()) audit(talk, operation, message.size() + own.left);
      session.end_data(own.destination);
      own.destination = session.take(operation, message, data);
      own.data_left = operation.data_at > message.size() ? 0 : lesser(operation.data_size - data.size(), own.left);
      session.pour(own.destination, data);
      if (count == 1 || !is_smb1)
        add_frames(talk, is_smb1 || operation.next_at == 0 ? message : message.first(operation.next_at));
      if (operation.next_at == 0) break;
      if (count == most_operations || operation.next_at >= message.size())
        return talk.count(Counter::dialogue_unparsed,
                          message.from(operation.next_at).size() + own.left - own.data_left);
      if (!is_smb1) message = message.from(operation.next_at);
      const Operation before = operation;
      operation = is_smb1 ? chain.read(&before) : Smb2Reader{message}.read();
    }
    talk.frame(talk.no_transaction(), field::nbss_record, record);
    talk.frame(talk.no_transaction(), field::nbss_header, record.first(frame_header_size));
    talk.frame(talk.no_transaction(), field::nbss_data, record.from(frame_header_size));
  }

  BALEEN_HD static void add_frames(Dialogue& talk, Bytes message) {
    const bool is_smb1 = message[0] == smb1_marker;
    const auto first = static_cast<u32>(is_smb1 ? field::smb1_frames : field::smb2_frames);
    const u32 header_size = is_smb1 ? smb1_header_size : smb2_header_size;
    talk.frame(talk.no_transaction(), static_cast<Field>(first), message);
    talk.frame(talk.no_transaction(), static_cast<Field>(first + 1), message.first(header_size));
    talk.frame(talk.no_transaction(), static_cast<Field>(first + 2), message.from(header_size));
  }

  Side sides_[2];
  Session::State session_;
};

}  // namespace baleen::smb
