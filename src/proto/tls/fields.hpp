#pragma once

#include "base/digests.hpp"
#include "proto/tls/distinguished_name.hpp"
#include "proto/tls/flight.hpp"
#include "proto/tls/ja3.hpp"
#include "proto/tls/ja4.hpp"
#include "proto/tls/validity.hpp"

namespace baleen::tls {

template <class Sink>
class FieldExtractor {
 public:
  BALEEN_HD FieldExtractor(const Extraction& job, Sink& sink) : job_{job}, sink_{sink} {}

  BALEEN_HD BALEEN_OUTLINE void extract(const Message& message) {
    if (message.milestones == milestone::record) return add_record(message.wire);
    const Flight flight = read_flight(message.wire, [&](u32 size) { return job_.scratch(size); });
    if (!flight.ssl2_version.empty()) add(Field::tls_version, flight.ssl2_version);
    if (flight.has_hello || !flight.ssl2_version.empty()) {
      const bool from_client = flight.has_hello ? flight.from_client : is_ssl2_hello(message.wire);
      job_.add_number(sink_, Field::tls_hello_type,
                      from_client ? handshake_type::client_hello : handshake_type::server_hello, 1);
    }
    if (flight.has_hello) add_hello(flight.hello, flight.from_client);
    if (flight.has_certificates) add_chain(flight.certificates);
  }

  // `transport` is JA4's letter for it.
  BALEEN_HD BALEEN_OUTLINE void add_fingerprints(const Hello& hello, u32 hello_size, u8 transport) {
    if (hello.from_client) {
      add_written(Field::ja4_hash, ja4_size,
                  [&](Writer& out) { Ja4Writer{hello, job_.scratch(ja4_growth * hello_size), out}.write(transport); });
    }
    if (!job_.wanted.has(Field::ja3_string) && !job_.wanted.has(Field::ja3_hash)) return;
    Writer ja3{job_.scratch(ja3_growth * hello_size)};
    Ja3Writer{ja3}.write(hello);
    add(Field::ja3_string, ja3.written());
    add_written(Field::ja3_hash, 32, [&](Writer& out) {
      const auto digest = md5(ja3.written());
      put_hex({digest.data(), 16}, false, false, out);
    });
  }

 private:
  BALEEN_HD void add(Field field, Bytes bytes) { sink_.add(field, FieldValue{bytes}); }

  BALEEN_HD void add_record(Bytes record) {
    add(Field::tls_record, record);
    add(Field::tls_record_header, record.first(record_header_size));
    add(Field::tls_record_data, record.from(record_header_size));
  }

  BALEEN_HD void add_hello(Bytes body, bool from_client) {
    const Hello hello = read_hello(body, from_client);
    if (hello.random.empty()) return job_.tally.add(Counter::tls_invalid);
    add(Field::tls_version, hello.true_version());
    add(Field::tls_random, hello.random);
    add(Field::tls_random_time, hello.random.first(4));
    add(Field::tls_random_bytes, hello.random.from(4));
    if (const Bytes name = hello.server_name(); from_client && !name.empty()) add(Field::tls_server_name, name);
    if (job_.wanted.has(Field::tls_application_protocol)) {
      for (Cursor in = hello.application_protocols(); !in.rest.empty();) {
        if (const Bytes name = in.sized(1); !name.empty()) add(Field::tls_application_protocol, name);
      }
    }
    add_fingerprints(hello, body.size(), 't');
  }

  BALEEN_HD void add_chain(Bytes message) {
    u32 length = 0;
    for (Cursor chain{Cursor{message}.sized(3)}; !chain.rest.empty(); ++length) {
      const Bytes der = chain.sized(3);
      if (chain.overrun) break;
      if (length == 0) add_leaf(der);
      add(Field::tls_certificate, der);
    }
    job_.add_number(sink_, Field::tls_chain_length, length, 2);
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
    if (job_.wanted.has_any(Field::tls_not_before, Field::tls_standing)) add_validity({leaf.validity});
    if (!job_.wanted.has(Field::tls_alternative_name)) return;
    for_each_alternative_name(
        leaf.extensions, [&](u32 size) { return job_.scratch(size); },
        [&](Bytes name) { add(Field::tls_alternative_name, name); });
  }

  BALEEN_HD BALEEN_OUTLINE void add_validity(Cursor validity) {
    const CivilTime first = read_time(validity);
    const CivilTime last = read_time(validity);
    if (!first.is_valid() || !last.is_valid()) return job_.tally.add(Counter::certificate_invalid);
    const u64 now = unix_epoch + job_.time_us / 1'000'000;
    const Standing standing =
        now > moment_of(last) ? Standing::expired : (now < moment_of(first) ? Standing::early : Standing::valid);
    job_.add_number(sink_, Field::tls_not_before, moment_of(first), 8);
    job_.add_number(sink_, Field::tls_not_after, moment_of(last), 8);
    job_.add_number(sink_, Field::tls_standing, static_cast<u8>(standing), 1);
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
