#pragma once

#include "proto/dcerpc/channel.hpp"
#include "proto/smb/fields.hpp"
#include "proto/smb/ntlm.hpp"
#include "proto/smb/transfer.hpp"

namespace baleen::smb {

// Where the data of a read or a write goes.
struct Destination {
  enum class Kind : u8 { nowhere, file, pipe, sealed };

  u64 key;
  Kind kind;
  bool closes;
};

// What the operations of a connection mean. A transaction is a request with its response, all that is read from or
// written to an open file, or a remote call through a pipe.
class Session {
 public:
  struct State {
    u64 latest_file;  // the one that a compound's later operations mean
    u32 unanswered;
    u16 dialect;
    bool has_spoken[2];  // in a message that could be read
  };

  BALEEN_HD Session(Dialogue& talk, State& state) : talk_{talk}, state_{state} {}

  // `message` starts with the operation's header, and `data` is as much of its data as has come.
  BALEEN_HD BALEEN_OUTLINE Destination take(const Operation& operation, Bytes message, Bytes data) {
    own_ = &operation;
    message_ = message;
    if (is(1, smb1_locking) && !operation.is_response && !talk_.to_server()) return {};  // it breaks an oplock
    if (operation.is_response == talk_.to_server())
      talk_.raise(talk_.no_transaction(), operation.is_response ? Event::response_to_server : Event::request_to_client);
    return operation.is_response ? take_response(data) : take_request(data);
  }

  BALEEN_HD BALEEN_OUTLINE void pour(const Destination& destination, Bytes data) {
    if (destination.kind == Destination::Kind::file) talk_.find_body(destination.key).add(talk_.piece_of(data));
    if (destination.kind != Destination::Kind::pipe) return;
    u8 notes[64];
    dcerpc::Channel channel{talk_, destination.key, own_ == nullptr ? Bytes{} : common_notes({{notes, sizeof notes}})};
    while (!data.empty()) data = data.from(channel.read(data));
    const Transaction call = channel.latest();
    if (own_ == nullptr || !call.exists()) return;
    if (own_->is_response) return note_status(call);
    note_dialect_name(call);
    talk_.recall(kept::request, request_key()).as<Request>().transaction = call.id();
  }

  BALEEN_HD void end_data(const Destination& destination) {
    if (destination.closes) close_file(destination.key);
  }

 private:
  using Kind = Operation::Kind;

  static constexpr u32 no_transaction = max_u32;
  static constexpr u32 longest_name = kib;
  static constexpr u16 smb1_locking = 0x24;
  static constexpr u16 smb1_cancel = 0xa4;
  static constexpr u16 smb2_cancel = 12;

  struct Request {
    u64 file;
    u64 offset;
    u32 transaction;
    u32 tree;
    Kind kind;
  };

  BALEEN_HD bool is(u8 version, u16 command) const { return own_->version == version && own_->command == command; }

  BALEEN_HD Bytes text_of(const Name& name) const {
    const Name start{name.bytes.first(longest_name), name.is_wide};
    return start.text(talk_.memo().scratch(start.text_room()));
  }

  // A file's id is made by the server, for one connection. In a compound, all ones stand for the file just opened.
  BALEEN_HD u64 key_of(Bytes file) const {
    Cursor in{file};
    if (file.size() < 16) return in.be16();
    const u64 first = in.big_endian(8);
    const u64 second = in.big_endian(8);
    return (first & second) == max_u64 ? state_.latest_file : hash_pair(first, second);
  }

  // What continues or cancels a request has the same number.
  BALEEN_HD u64 request_key() const { return hash_pair(own_->message, own_->command); }

  BALEEN_HD Bytes common_notes(Writer out) const {
    const auto put = [&](Field tag, u64 value, u32 size) {
      u8 bytes[8];
      Writer{{bytes, size}}.put_big_endian(value, size);
      Note{tag, direction::both, {bytes, size}}.write(out);
    };
    put(field::version, own_->version, 1);
    put(field::command, own_->command, 2);
    put(field::session, own_->kind == Kind::negotiate ? 0 : own_->session, 8);
    put(field::tree, own_->kind == Kind::negotiate || own_->kind == Kind::tree_connect ? 0 : own_->tree, 4);
    if (state_.dialect != 0) put(field::dialect, state_.dialect, 2);
    return out.written();
  }

  BALEEN_HD void note_dialect_name(const Transaction& own) const {
    const Bytes name = state_.dialect != 0 ? Bytes{} : talk_.recall(kept::dialect_name).bytes();
    if (!name.empty()) own.note(field::dialect_name, name);
  }

  BALEEN_HD BALEEN_OUTLINE Transaction begin(u64 key) const {
    u8 notes[64];
    const Transaction own = talk_.begin(key);
    talk_.memo().append(own.entry(), common_notes({{notes, sizeof notes}}));
    note_dialect_name(own);
    own.reach(milestone::opening, direction::both);
    return own;
  }

  BALEEN_HD void note_status(const Transaction& own) const {
    const Field tag = own_->has_dos_error ? field::dos_error : field::status;
    if (own.exists() && (!own.notes().has(tag) || own.notes().number(tag) != own_->status))
      own.note_number(tag, own_->status, 4);
  }

  // The logs read the rest from it.
  BALEEN_HD void note_message(const Transaction& own, Field tag) const {
    const bool has_lists = own_->kind == Kind::negotiate || own_->kind == Kind::session_setup;
    if (own_->kind != Kind::other && own_->kind != Kind::close)
      own.note(tag, message_.first(has_lists ? 4 * kib : 160));
  }

  BALEEN_HD Destination take_request(Bytes data) {
    const Operation& asked = *own_;
    if (asked.kind == Kind::unlogged) return {};
    const u64 file = asked.kind == Kind::create ? hash_pair(asked.message, 1) : key_of(asked.file);
    if (asked.kind == Kind::create || !asked.file.empty()) state_.latest_file = file;
    const bool moves_data = asked.kind == Kind::read || asked.kind == Kind::write || asked.kind == Kind::transact;
    if (asked.kind == Kind::close) close_file(file);
    const Transaction own = moves_data ? talk_.no_transaction() : begin(max_u64);
    if (own.exists()) describe_request(own, file);
    if (is(1, smb1_cancel) || is(2, smb2_cancel)) {  // nothing answers them
      own.close();
      return {};
    }
    if (Memo::Entry& earlier = talk_.recall(kept::request, request_key()); earlier.exists() && !moves_data) {
      talk_.find_by_id(earlier.as<Request>().transaction).close();
      state_.unanswered -= lesser(state_.unanswered, 1U);
    }
    Memo::Entry& entry = talk_.remember(kept::request, request_key(), asked.file);
    entry.as<Request>() = {file, asked.offset, own.exists() ? own.id() : no_transaction, asked.tree, asked.kind};
    if (!moves_data) limit_unanswered(own);
    if (asked.kind == Kind::read || !moves_data) return {};
    return destination_of(entry, data);
  }

  BALEEN_HD void limit_unanswered(const Transaction& own) {
    if (++state_.unanswered <= talk_.option(option::most_transactions)) return;
    talk_.raise(own, Event::too_many_transactions);
    talk_.find(max_u64).close();
    --state_.unanswered;
  }

  BALEEN_HD BALEEN_OUTLINE void describe_request(const Transaction& own, u64 file) {
    const Operation& asked = *own_;
    note_message(own, field::request);
    own.reach(milestone::head, direction::to_server);
    // In SMB 1, Suricata drops the first of the two backslashes, and rules are written to that.
    if (asked.kind == Kind::tree_connect) own.note(field::share, text_of(asked.name).from(asked.version == 1 ? 1 : 0));
    if (asked.kind == Kind::create) {
      own.note(field::path, talk_.remember(kept::file, file, text_of(asked.name)).bytes());
    } else if (asked.kind == Kind::rename || asked.kind == Kind::set_deletion) {
      own.note(field::path, asked.version == 1 ? text_of(asked.name) : talk_.recall(kept::file, file).bytes());
      if (asked.kind == Kind::rename) own.note(field::new_path, text_of(asked.new_name));
      if (!asked.file.empty()) own.note(field::file_id, asked.file);
    }
    if (const NtlmLogon logon = NtlmLogon::in(asked.security); logon.is_found) {
      own.note(field::user, text_of(logon.user));
      own.note(field::domain, text_of(logon.domain));
    }
  }

  BALEEN_HD Destination take_response(Bytes data) {
    const Operation& answer = *own_;
    Memo::Entry* entry = &talk_.recall(kept::request, request_key());
    if (!entry->exists() && answer.kind == Kind::negotiate) entry = &talk_.recall(kept::request, first_message());
    if (!entry->exists()) return {};
    const Request request = entry->as<Request>();
    const Transaction own =
        request.transaction == no_transaction ? talk_.no_transaction() : talk_.find_by_id(request.transaction);
    note_status(own);
    if (answer.version == 2 && answer.status == status::pending) return {};
    Destination destination{};
    if (request.kind == Kind::read && answer.status == status::end_of_file) Transfer{talk_, request.file, 1}.close();
    if ((request.kind == Kind::read || request.kind == Kind::transact) && answer.data_size > 0) {
      destination = destination_of(*entry, data);
      if (destination.kind == Destination::Kind::file) note_status(talk_.find(Transfer::key_of(request.file, 1)));
    }
    talk_.memo().erase(*entry);
    if (request.kind == Kind::read || request.kind == Kind::write || request.kind == Kind::transact) return destination;
    describe_response(own, request);
    own.close();
    state_.unanswered -= lesser(state_.unanswered, 1U);
    return {};
  }

  // A server may answer SMB 1's first request in SMB 2, whose numbers differ.
  BALEEN_HD u64 first_message() const {
    for (Memo::Entry* entry = talk_.memo().oldest(Memo::Shelf::known); entry != nullptr; entry = entry->next) {
      if (entry->kind == kept::request && entry->as<Request>().kind == Kind::negotiate) return entry->key;
    }
    return 0;
  }

  BALEEN_HD BALEEN_OUTLINE void describe_response(const Transaction& own, const Request& request) {
    const Operation& answer = *own_;
    note_message(own, field::response);
    if (answer.kind == Kind::negotiate) return settle_dialect(own);
    if (answer.kind == Kind::session_setup && answer.session != 0) own.note_number(field::session, answer.session, 8);
    if (request.kind == Kind::create) {
      Memo::Entry& file = talk_.recall(kept::file, request.file);
      answer.file.empty() ? talk_.memo().erase(file) : static_cast<void>(file.key = key_of(answer.file));
      if (!answer.file.empty()) own.note(field::file_id, answer.file);
      if (!answer.file.empty()) point_requests_at(request.file, key_of(answer.file));
    }
    if (answer.kind != Kind::tree_connect || answer.status != 0) return;
    const Bytes name = own.notes().last(field::share);
    talk_.remember(kept::tree, answer.tree, name).as<bool>() = answer.is_pipe;
    own.note_number(field::tree, answer.tree, 4);
    if (!answer.is_pipe) return;
    own.withdraw(field::share);
    own.note(field::named_pipe, name);
    own.reach(milestone::complete, direction::to_server);
  }

  // The rest of a compound was asked before the file had its id.
  BALEEN_HD void point_requests_at(u64 provisional, u64 file) const {
    Transfer{talk_, provisional, 0}.rename(file);
    for (Memo::Entry* entry = talk_.memo().newest(Memo::Shelf::known); entry != nullptr; entry = entry->previous) {
      if (entry->kind == kept::request && entry->as<Request>().file == provisional) entry->as<Request>().file = file;
    }
  }

  BALEEN_HD void settle_dialect(const Transaction& own) {
    Cursor words{own_->words};
    if (own_->version == 2) {
      words.skip(4);
      state_.dialect = words.le16();
      return own.note_number(field::dialect, state_.dialect, 2);
    }
    constexpr u32 dialects_at = 35;
    Cursor offered{own.notes().last(field::request).from(dialects_at)};
    Bytes name;
    for (u32 left = words.le16() + 1U; left > 0; --left) {
      offered.skip(1);
      name = Name::take(offered, false).bytes;
      if (offered.overrun) return;
    }
    own.note(field::dialect_name, talk_.remember(kept::dialect_name, 0, name.first(32)).bytes());
  }

  // Where the tree's connection was not seen, the data tells a pipe from a file.
  BALEEN_HD BALEEN_OUTLINE Destination destination_of(Memo::Entry& asked, Bytes data) {
    const Request request = asked.as<Request>();
    Memo::Entry& tree = talk_.recall(kept::tree, request.tree);
    const Bytes share = tree.bytes();
    const bool is_pipe =
        request.kind == Kind::transact ||
        (tree.exists() ? tree.as<bool>()
                       : dcerpc::Header::of(data).is_plausible() || dcerpc::Channel::is_open(talk_, request.file));
    if (is_pipe) return {request.file, Destination::Kind::pipe, false};
    if (own_->data_size == 0) return {request.file, Destination::Kind::nowhere, own_->closes};

    Transaction own = talk_.find(Transfer::key_of(request.file, talk_.side()));
    if (!own.exists()) {
      own = begin(Transfer::key_of(request.file, talk_.side()));
      Memo::Entry& file = talk_.recall(kept::file, request.file);
      own.note(Field::file_name, file.exists() ? file.bytes() : literal<"<unknown>">());
      own.note(field::share_of_file, share);
      own.note(field::file_id, asked.bytes());
    }
    if (!own_->is_response) asked.as<Request>().transaction = own.id();
    if (!Transfer{talk_, request.file, talk_.side()}.aim_at(request.offset)) talk_.raise(own, Event::file_overlap);
    return {request.file, Destination::Kind::file, own_->closes};
  }

  BALEEN_HD BALEEN_OUTLINE void close_file(u64 file) const {
    for (u32 side = 0; side < 2; ++side) Transfer{talk_, file, side}.close();
    dcerpc::Channel::close(talk_, file);
    for (Memo::Entry* entry = talk_.memo().newest(Memo::Shelf::known); entry != nullptr; entry = entry->previous) {
      const bool is_awaited =
          entry->kind == kept::request && entry->as<Request>().file == file && entry->as<Request>().kind == Kind::read;
      if (is_awaited) return;  // its data will need the name
    }
    talk_.forget(kept::file, file);
  }

  Dialogue& talk_;
  State& state_;
  const Operation* own_ = nullptr;
  Bytes message_;
};

}  // namespace baleen::smb
