#pragma once

#include "proto/tls/distinguished_name.hpp"
#include "proto/tls/parser.hpp"
#include "proto/tls/sha1.hpp"

namespace baleen::tls {

template <class Sink>
class FieldExtractor {
 public:
  BALEEN_HD FieldExtractor(const Extraction& job, Sink& sink) : job_{job}, sink_{sink} {}

  BALEEN_HD BALEEN_OUTLINE void extract(const Message& message) {
    Bytes records = message.wire;
    if (records[0] >= 0x80) {
      add(Field::tls_version, records.slice(records[2] == 1 ? 3 : 5, 2));
      records = records.from(2 + (Cursor{records}.be16() & 0x7fff));
    }
    bool hello_seen = false;
    for (Cursor in{joined_handshake(records)}; !in.rest.empty();) {
      const u8 type = in.byte();
      const Bytes body = in.sized(3);
      if (in.overrun) return;
      if (type == handshake_type::certificate) return add_chain(body);
      if (hello_seen || (type != handshake_type::client_hello && type != handshake_type::server_hello)) continue;
      add_hello(body, type == handshake_type::client_hello);
      hello_seen = true;
    }
  }

 private:
  BALEEN_HD void add(Field field, Bytes bytes) { sink_.add(field, FieldValue{bytes}); }

  // Handshake messages pay no heed to the borders of records, but mostly one record holds them all.
  BALEEN_HD Bytes joined_handshake(Bytes records) const {
    Writer joined;
    for (Cursor in{records}; !in.rest.empty();) {
      const u8 type = in.byte();
      in.skip(2);
      const Bytes fragment = in.sized(2);
      if (type != record_type::handshake) continue;
      if (joined.buffer.empty() && in.rest.empty()) return fragment;
      if (joined.buffer.empty()) joined.buffer = job_.scratch(records.size());
      joined.put(fragment);
    }
    return joined.written();
  }

  BALEEN_HD void add_hello(Bytes hello, bool from_client) {
    constexpr u16 server_name = 0;
    constexpr u16 supported_versions = 43;
    Cursor in{hello};
    Bytes version = in.take(2);
    const Bytes random = in.take(32);
    if (in.overrun) return;
    add(Field::tls_random, random);
    add(Field::tls_random_time, random.first(4));
    add(Field::tls_random_bytes, random.from(4));
    in.sized(1);                           // the session id
    in.skip(from_client ? in.be16() : 2);  // cipher suites
    in.skip(from_client ? in.byte() : 1);  // compression methods
    bool named = false;
    for (Cursor extensions{in.sized(2)}; !extensions.rest.empty();) {
      const u16 type = extensions.be16();
      Cursor value{extensions.sized(2)};
      if (type == server_name && from_client && !named) named = add_server_name(value);
      if (type == supported_versions) version = first_known_version(from_client ? value.sized(1) : value.rest, version);
    }
    add(Field::tls_version, version);
  }

  BALEEN_HD bool add_server_name(Cursor value) {  // RFC 6066, section 3
    value.skip(2);
    const bool is_host_name = value.byte() == 0;
    const Bytes name = value.sized(2);
    if (is_host_name && !name.empty()) add(Field::tls_server_name, name);
    return is_host_name && !name.empty();
  }

  BALEEN_HD static Bytes first_known_version(Bytes versions, Bytes otherwise) {
    for (; versions.size() >= 2; versions = versions.from(2)) {
      if (versions[0] == 3 || versions[0] == 0x7f) return versions.first(2);
    }
    return otherwise;
  }

  BALEEN_HD void add_chain(Bytes message) {
    u32 length = 0;
    for (Cursor chain{Cursor{message}.sized(3)}; !chain.rest.empty(); ++length) {
      const Bytes der = chain.sized(3);
      if (chain.overrun) break;
      if (length == 0) add_leaf(der);
      add(Field::tls_certificate, der);
    }
    add_written(Field::tls_chain_length, 2, [&](Writer& out) {
      out.put(static_cast<u8>(length >> 8));
      out.put(static_cast<u8>(length));
    });
  }

  BALEEN_HD void add_leaf(Bytes der) {
    const Certificate leaf = read_certificate(der);
    if (!leaf.valid) return job_.tally.add(Counter::certificate_invalid);
    add_written(Field::tls_subject, name_growth * leaf.subject.size(),
                [&](Writer& out) { put_distinguished_name(leaf.subject, out); });
    add_written(Field::tls_issuer, name_growth * leaf.issuer.size(),
                [&](Writer& out) { put_distinguished_name(leaf.issuer, out); });
    add_written(Field::tls_serial, 3 * leaf.serial.size(), [&](Writer& out) { put_hex(leaf.serial, true, true, out); });
    add_written(Field::tls_fingerprint, 60, [&](Writer& out) {
      const auto digest = sha1(der);
      put_hex({digest.data(), 20}, false, true, out);
    });
    if (!job_.wanted.has(Field::tls_alternative_name)) return;
    for_each_alternative_name(leaf.extensions, [&](Bytes name) { add(Field::tls_alternative_name, name); });
  }

  template <class Write>
  BALEEN_HD void add_written(Field field, u32 room, const Write& write) {
    if (!job_.wanted.has(field)) return;
    Writer out{job_.scratch(room)};
    write(out);
    add(field, out.written());
  }

  const Extraction& job_;
  Sink& sink_;
};

}  // namespace baleen::tls
