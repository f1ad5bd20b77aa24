#pragma once

#include "proto/der.hpp"

// Kerberos messages (RFC 4120, section 5), which are DER.
namespace baleen::krb5 {

namespace type {
constexpr u8 as_request = 10;
constexpr u8 as_reply = 11;
constexpr u8 tgs_request = 12;
constexpr u8 tgs_reply = 13;
constexpr u8 ap_request = 14;
constexpr u8 error = 30;
}  // namespace type

// Of the first value.
BALEEN_HD inline Bytes contents_of(Bytes der) {
  Cursor in{der};
  return read_der(in).contents;
}

// The value that is tagged [number] in a SEQUENCE, or nothing.
BALEEN_HD BALEEN_OUTLINE inline Bytes member(Bytes sequence, u32 number) {
  constexpr u32 context_tag = 0xa0;
  for (Cursor in{contents_of(sequence)}; !in.rest.empty();) {
    if (const DerValue value = read_der(in); value.tag == context_tag + number) return value.contents;
  }
  return {};
}

// In two's complement.
BALEEN_HD inline u32 integer_of(Bytes der) {
  const Bytes bytes = contents_of(der).first(8);
  u32 value = !bytes.empty() && bytes[0] >= 0x80 ? max_u32 : 0;
  for (const u8 byte : bytes) value = value << 8 | byte;
  return value;
}

// Calls visit(text) for each part of a PrincipalName.
template <class Visit>
BALEEN_HD void for_each_name(Bytes principal, const Visit& visit) {
  for (Cursor in{contents_of(member(principal, 1))}; !in.rest.empty();) visit(read_der(in).contents);
}

// The members of a Ticket.
BALEEN_HD inline Bytes service_of_ticket(Bytes ticket) { return member(contents_of(ticket), 2); }
BALEEN_HD inline Bytes secret_of_ticket(Bytes ticket) { return member(contents_of(ticket), 3); }

}  // namespace baleen::krb5
