#pragma once

#include "base/anomaly.hpp"
#include "proto/tls/flight.hpp"
#include "proto/tls/hello.hpp"
#include "proto/tls/validity.hpp"

namespace baleen::tls {

// The start of a heartbeat in the clear (RFC 6520), or of what is no record.
BALEEN_HD inline void audit_record(Cursor in, Anomalies& found) {
  using enum Anomaly;
  constexpr u32 least_padding = 16;
  const u8 type = in.byte();
  const u16 version = in.be16();
  const u32 size = in.be16();
  if (found.note(tls_invalid_record_type, !is_record_type(type))) return;
  if (found.note(tls_invalid_record_version, !is_record_version(version))) {
    found.note(tls_invalid_ssl_record);
    return;
  }
  constexpr u8 request = 1;
  constexpr u8 response = 2;
  const u8 kind = in.byte();
  const u32 needed = heartbeat_header_size + in.be16();
  if (kind != request && kind != response) return;
  found.note(tls_heartbeat_message);
  if (kind == request && !found.note(tls_overflow_heartbeat_message, needed > size))
    found.note(tls_invalid_heartbeat_message, needed + least_padding > size);
}

BALEEN_HD inline void audit_server_names(const Hello& hello, Anomalies& found) {  // RFC 6066, section 3
  using enum Anomaly;
  u32 seen = 0;
  hello.for_each_extension([&](u16 type, Bytes data) {
    if (type != extension::server_name || data.empty()) return;
    Cursor in{data.from(2)};
    if (found.note(tls_invalid_sni_type, in.byte() != 0)) return;
    const u32 size = in.sized(2).size();
    if (!found.note(tls_invalid_sni_length, size == 0 || size > 255))
      found.note(tls_multiple_sni_extensions, seen++ > 0);
  });
}

BALEEN_HD inline bool has_fitting_lengths(const Hello& hello) {
  Cursor in{hello.extensions};
  while (!in.rest.empty()) {
    const u16 type = in.be16();
    Cursor value{in.sized(2)};
    const bool is_list = type == extension::supported_groups || type == extension::application_protocols;
    if (is_list && !value.rest.empty()) value.sized(2);
    if (value.overrun) return false;
  }
  return !in.overrun && !hello.is_cut;
}

// The first field of a certificate that does not have its type (RFC 5280, section 4.1).
BALEEN_HD inline Anomaly fault_of_fields(Bytes der) {
  using enum Anomaly;
  constexpr u8 integer = 0x02, sequence = 0x30, version_tag = 0xa0, extensions_tag = 0xa3;
  const auto first_in = [](const DerValue& value) {
    Cursor contents{value.contents};
    return read_der(contents);
  };
  Cursor in{first_in(first_in({0, der})).contents};
  DerValue value = read_der(in);
  if (value.tag == version_tag) {
    if (first_in(value).tag != integer) return tls_certificate_invalid_version;
    value = read_der(in);
  }
  if (value.tag != integer) return tls_certificate_invalid_serial;
  enum Place : u8 { algorithm, issuer, validity, subject, key };
  for (u32 place = algorithm; place <= key; ++place) {
    value = read_der(in);
    if (value.tag != sequence) return tls_certificate_invalid_der;
    if ((place == algorithm || place == key) && value.contents.empty()) return tls_certificate_invalid_length;
    if (place == key && first_in(value).tag != sequence) return tls_certificate_invalid_der;
    if (Cursor times{value.contents};
        place == validity && !(read_time(times).is_valid() && read_time(times).is_valid()))
      return tls_certificate_invalid_date;
  }
  while (!in.rest.empty()) {
    value = read_der(in);
    if (value.tag >> 6 != 2) return tls_certificate_invalid_extensions;
    if (value.tag == extensions_tag && first_in(value).tag != sequence) return tls_certificate_invalid_der;
  }
  return none;
}

BALEEN_HD inline u32 count_alternative_names(const Certificate& certificate) {
  u32 count = 0;
  for_each_alternative_name(
      certificate.extensions, [](u32 /*size*/) { return Span<u8>{}; }, [&](Bytes /*name*/) { ++count; });
  return count;
}

// What is wrong with how a DER value spells its length, whether or not that much follows.
BALEEN_HD inline Anomaly fault_of_length(Cursor in) {
  if (in.rest.empty()) return Anomaly::none;
  in.skip(1);
  const u8 first = in.byte();
  if (first == 0x80 || first == 0xff) return Anomaly::tls_certificate_invalid_der;
  in.skip(first > 0x80 ? first - 0x80U : 0);
  return in.overrun ? Anomaly::tls_certificate_invalid_length : Anomaly::none;
}

BALEEN_HD inline void audit_chain(Bytes message, Anomalies& found) {
  using enum Anomaly;
  Cursor whole{message};
  Cursor chain{whole.sized(3)};
  if (!whole.overrun && chain.rest.empty()) return;
  const Bytes leaf = chain.sized(3);
  if (const Certificate certificate = read_certificate(leaf); !chain.overrun && certificate.is_whole) {
    constexpr u32 too_many_names = 4096;
    if (!found.note(fault_of_fields(leaf)))
      found.note(tls_too_many_subject_alternative_names, count_alternative_names(certificate) >= too_many_names);
    return;
  }
  found.note(tls_invalid_handshake_message);
  if (found.note(tls_invalid_certificate, chain.overrun)) return;
  Anomaly fault = fault_of_length({leaf});
  Cursor outer{leaf};
  if (fault == none) fault = fault_of_length({read_der(outer).contents});
  found.note(fault == none ? tls_invalid_certificate : fault);
}

// `scratch` is as for read_flight.
template <class Scratch>
BALEEN_HD BALEEN_OUTLINE void audit(const Message& message, const Scratch& scratch, Anomalies& found) {
  if (message.milestones == milestone::oddity) {
    if (!found.note(message.fault)) audit_record({message.wire}, found);
    return;
  }
  const Flight flight = read_flight(message.wire, scratch);
  if (flight.has_hello) {
    const Hello hello = read_hello(flight.hello, flight.from_client);
    found.note(Anomaly::tls_handshake_invalid_length, !has_fitting_lengths(hello));
    if (flight.from_client) audit_server_names(hello, found);
  }
  if (flight.has_certificates) audit_chain(flight.certificates, found);
}

}  // namespace baleen::tls
