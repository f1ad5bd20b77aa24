#pragma once

#include <initializer_list>

#include "base/types.hpp"

// The protocols that are parsed as dialogues. Each is a namespace with a probe(), a Parser and a description().
// The build finds their headers: see cmake/dialogues.cmake.
#define BALEEN_DIALOGUES(X) X(ssh) X(smtp) X(ftp) X(ftp_data) X(smb) X(dcerpc) X(krb5) X(http2) X(quic)

namespace baleen {

#define BALEEN_PROTOCOL_ID(name) name,
enum class AppProtocol : u8 { unknown, failed, http, dns, tls, BALEEN_DIALOGUES(BALEEN_PROTOCOL_ID) count };
#undef BALEEN_PROTOCOL_ID

constexpr u32 app_protocol_count = static_cast<u32>(AppProtocol::count);
constexpr u32 first_dialogue = static_cast<u32>(AppProtocol::tls) + 1;
constexpr u32 dialogue_count = app_protocol_count - first_dialogue;

BALEEN_HD constexpr bool is_dialogue(AppProtocol protocol) { return static_cast<u32>(protocol) >= first_dialogue; }

class ProtocolSet {
 public:
  static_assert(app_protocol_count <= 16);

  constexpr ProtocolSet() = default;
  constexpr ProtocolSet(AppProtocol protocol) : bits_{bit_of(protocol)} {}
  constexpr ProtocolSet(std::initializer_list<AppProtocol> protocols) {
    for (const AppProtocol protocol : protocols) bits_ |= bit_of(protocol);
  }

  static constexpr ProtocolSet all() {
    ProtocolSet set;
    set.bits_ = static_cast<u16>((1U << app_protocol_count) - 1);
    return set;
  }

  BALEEN_HD constexpr bool empty() const { return bits_ == 0; }
  BALEEN_HD constexpr bool has(AppProtocol protocol) const { return (bits_ & bit_of(protocol)) != 0; }
  constexpr bool operator==(const ProtocolSet&) const = default;
  constexpr void operator|=(ProtocolSet other) { bits_ |= other.bits_; }
  constexpr ProtocolSet operator&(ProtocolSet other) const {
    other.bits_ &= bits_;
    return other;
  }

 private:
  BALEEN_HD static constexpr u16 bit_of(AppProtocol protocol) {
    return static_cast<u16>(1U << static_cast<u32>(protocol));
  }

  u16 bits_ = 0;
};

// Those that share keywords.
constexpr ProtocolSet any_http{AppProtocol::http, AppProtocol::http2};
constexpr ProtocolSet hello_carriers{AppProtocol::tls, AppProtocol::quic};
constexpr ProtocolSet rpc_carriers{AppProtocol::dcerpc, AppProtocol::smb};
constexpr ProtocolSet file_carriers{AppProtocol::http, AppProtocol::http2,    AppProtocol::smtp,
                                    AppProtocol::ftp,  AppProtocol::ftp_data, AppProtocol::smb};

}  // namespace baleen
