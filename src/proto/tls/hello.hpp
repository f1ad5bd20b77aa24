#pragma once

#include "base/cursor.hpp"

// A ClientHello or a ServerHello (RFC 8446, section 4.1).
namespace baleen::tls {

namespace extension {
constexpr u16 server_name = 0;
constexpr u16 supported_groups = 10;
constexpr u16 point_formats = 11;
constexpr u16 signature_algorithms = 13;
constexpr u16 application_protocols = 16;
constexpr u16 supported_versions = 43;
}  // namespace extension

// The numbers that a client makes up to keep servers tolerant (RFC 8701).
BALEEN_HD constexpr bool is_grease(u16 number) { return (number & 0x0f0f) == 0x0a0a && number >> 8 == (number & 0xff); }

struct Hello {
  bool from_client = false;
  Bytes version;
  Bytes random;  // empty if the hello is cut short of it
  Bytes session_id;
  Bytes cipher_suites;
  Bytes extensions;
  bool is_cut = false;

  // Calls visit(type, value).
  template <class Visit>
  BALEEN_HD void for_each_extension(const Visit& visit) const {
    for (Cursor in{extensions}; !in.rest.empty();) {
      const u16 type = in.be16();
      const Bytes value = in.sized(2);
      if (!in.overrun) visit(type, value);
    }
  }

  // The first of that type, or nothing.
  BALEEN_HD Cursor find(u16 wanted) const {
    Bytes found;
    for_each_extension([&](u16 type, Bytes value) {
      if (type == wanted && found.empty()) found = value;
    });
    return {found};
  }

  BALEEN_HD Bytes server_name() const {  // RFC 6066, section 3
    Cursor in = find(extension::server_name);
    in.skip(2);
    return in.byte() == 0 ? in.sized(2) : Bytes{};
  }

  // Each is led by its length (RFC 7301).
  BALEEN_HD Cursor application_protocols() const { return {find(extension::application_protocols).sized(2)}; }

  // The one that the client prefers, or that the server chose.
  BALEEN_HD Bytes true_version() const {
    Cursor in = find(extension::supported_versions);
    for (Bytes listed = from_client ? in.sized(1) : in.rest; listed.size() >= 2; listed = listed.from(2)) {
      if (listed[0] == 3 || listed[0] == 0x7f) return listed.first(2);
    }
    return version;
  }
};

BALEEN_HD inline Hello read_hello(Bytes body, bool from_client) {
  Cursor in{body};
  Hello hello{from_client, in.take(2), in.take(32)};
  const u16 version = Cursor{hello.version}.be16();
  if (!from_client && (version == 0x304 || (version >= 0x7f00 && version < 0x7f16))) {  // TLS 1.3 before draft 22
    hello.cipher_suites = in.take(2);
    hello.extensions = in.sized(2);
    return hello;
  }
  hello.session_id = in.sized(1);
  hello.cipher_suites = from_client ? in.sized(2) : in.take(2);
  in.skip(from_client ? in.byte() : 1);  // compression methods
  if (!in.rest.empty()) hello.extensions = in.sized(2);
  hello.is_cut = in.overrun;
  return hello;
}

}  // namespace baleen::tls
