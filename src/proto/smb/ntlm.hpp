#pragma once

#include "base/search.hpp"
#include "proto/smb/operation.hpp"

namespace baleen::smb {

// The last message of a logon ([MS-NLMP], section 2.2.1.3).
struct NtlmLogon {
  bool is_found = false;
  Name domain;
  Name user;
  Name host;
  Bytes version;
  bool is_cut = false;

  // It may lie anywhere in a token of SPNEGO.
  BALEEN_HD BALEEN_OUTLINE static NtlmLogon in(Bytes security) {
    constexpr u32 wide_names = 1;
    constexpr u32 has_version = 0x02000000;
    const Bytes message = security.from(find_bytes(security, literal<"NTLMSSP\0\3\0\0\0">(), false));
    if (message.size() < 64) return {.is_cut = !message.empty()};
    const u32 flags = Cursor{message.from(60)}.le32();
    const auto name_at = [&](u32 at) {
      return Name{message.slice(Cursor{message.from(at + 4)}.le32(), Cursor{message.from(at)}.le16()),
                  (flags & wide_names) != 0};
    };
    return {true, name_at(28), name_at(36), name_at(44), message.slice(64, (flags & has_version) != 0 ? 8 : 0)};
  }
};

}  // namespace baleen::smb
