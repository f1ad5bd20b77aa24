#pragma once

#include "proto/dialogue/dialogue.hpp"
#include "proto/smb/fields.hpp"
#include "proto/smb/ntlm.hpp"

// What is odd about an operation that can be read all the same.
namespace baleen::smb {

// The longest read and write that a server of SMB 2 has offered, or 0.
struct NegotiatedSizes {
  u32 read;
  u32 write;
};

BALEEN_HD inline bool exceeds(u32 size, u32 limit) { return limit != 0 && size > limit; }

BALEEN_HD inline void audit_negotiation(Dialogue& talk, const Operation& operation) {
  if (operation.version == 1 && !operation.is_response) {
    constexpr u8 dialect_marker = 2;
    for (Cursor in{operation.rest}; !in.rest.empty();) {
      if (in.byte() != dialect_marker || Name::take(in, false).bytes.empty())
        return talk.raise(talk.no_transaction(), Event::negotiate_malformed_dialects);
    }
  }
  if (operation.version != 2 || !operation.is_response || operation.status != 0) return;
  Cursor in{operation.words.from(32)};
  const NegotiatedSizes sizes{in.le32(), in.le32()};
  talk.value(kept::negotiated_sizes).as<NegotiatedSizes>() = sizes;
  if (exceeds(sizes.read, talk.option(option::longest_read)))
    talk.raise(talk.no_transaction(), Event::negotiate_max_read_size_too_large);
  if (exceeds(sizes.write, talk.option(option::longest_write)))
    talk.raise(talk.no_transaction(), Event::negotiate_max_write_size_too_large, 0);
}

// `room` is from the operation's header to the end of its frame.
BALEEN_HD BALEEN_OUTLINE inline void audit(Dialogue& talk, const Operation& operation, u32 room) {
  using Kind = Operation::Kind;
  if (operation.kind == Kind::negotiate) return audit_negotiation(talk, operation);
  if (NtlmLogon::in(operation.security).is_cut) talk.raise(talk.no_transaction(), Event::malformed_ntlmssp_request);
  const bool reads = operation.kind == Kind::read;
  if (!reads && (operation.kind != Kind::write || operation.is_response)) return;
  Memo::Entry& entry = talk.recall(kept::negotiated_sizes);
  const NegotiatedSizes sizes = entry.exists() ? entry.as<NegotiatedSizes>() : NegotiatedSizes{};
  const bool only_asks = reads && !operation.is_response;
  const u32 size = only_asks && operation.version == 2 ? Cursor{operation.words.from(4)}.le32() : operation.data_size;
  if (exceeds(size, reads ? sizes.read : sizes.write) ||
      exceeds(size, talk.option(reads ? option::longest_read : option::longest_write)) || (!reads && size > room)) {
    talk.raise(talk.no_transaction(),
               !reads ? Event::write_request_too_large
                      : (only_asks ? Event::read_request_too_large : Event::read_response_too_large));
  }
}

}  // namespace baleen::smb
