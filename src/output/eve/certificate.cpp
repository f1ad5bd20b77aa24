#include "output/eve/certificate.hpp"

#include <openssl/sha.h>

#include <utility>

#include "proto/tls/distinguished_name.hpp"

namespace baleen::eve {
namespace {

Cursor chain_in(Bytes message) { return {Cursor{message}.sized(3)}; }

void put_distinguished_name(JsonWriter& out, Bytes name) {
  Writer text{out.scratch(tls::name_growth * name.size())};
  tls::put_distinguished_name(name, text);
  out.text(text.written());
}

void put_alternative_names(JsonWriter& out, Bytes extensions) {
  bool any = false;
  tls::for_each_alternative_name(extensions, [&](Bytes name) {
    if (!std::exchange(any, true)) out.key("subjectaltname").open_array();
    out.text(name);
  });
  if (any) out.close_array();
}

// From YYMMDDHHMMSSZ, or the same with the century (RFC 5280, section 4.1.2.5).
void put_validity_time(JsonWriter& out, std::string_view key, const tls::DerValue& time) {
  constexpr u8 utc_time = 0x17;
  Bytes digits = time.contents.first(time.tag == utc_time ? 12 : 14);
  if (digits.size() < (time.tag == utc_time ? 12U : 14U) || !std::ranges::all_of(digits, is_digit)) return;
  Writer text{out.scratch(19)};
  text.put(time.tag != utc_time ? digits.first(2) : (digits[0] < '5' ? literal("20") : literal("19")));
  digits = digits.from(digits.size() - 12);
  for (u32 i = 0; i < 6; ++i) {
    if (i > 0) text.put(literal("--T::")[i - 1]);
    text.put(digits.slice(2 * i, 2));
  }
  out.key(key).text(text.written());
}

}  // namespace

void put_certificate_members(JsonWriter& out, Bytes message, const EveTlsSettings& settings) {
  const auto wants = [&](TlsField field) { return settings.fields.contains(field); };
  const Bytes der = chain_in(message).sized(3);
  const tls::Certificate leaf = tls::read_certificate(der);
  if (!leaf.valid) return;
  if (wants(TlsField::subject)) put_distinguished_name(out.key("subject"), leaf.subject);
  if (wants(TlsField::issuer)) put_distinguished_name(out.key("issuerdn"), leaf.issuer);
  if (wants(TlsField::subjectaltname)) put_alternative_names(out, leaf.extensions);
  if (wants(TlsField::serial)) {
    Writer serial{out.scratch(3 * leaf.serial.size())};
    tls::put_hex(leaf.serial, true, true, serial);
    out.key("serial").text(serial.written());
  }
  if (wants(TlsField::fingerprint)) {
    std::array<u8, SHA_DIGEST_LENGTH> digest{};
    out.key("fingerprint").hex({SHA1(der.data(), der.size(), digest.data()), digest.size()}, true);
  }
  Cursor validity{leaf.validity};
  const tls::DerValue not_before = tls::read_der(validity);
  if (wants(TlsField::not_before)) put_validity_time(out, "notbefore", not_before);
  if (wants(TlsField::not_after)) put_validity_time(out, "notafter", tls::read_der(validity));
}

void put_certificate_bytes(JsonWriter& out, Bytes message, bool with_first, bool with_chain) {
  Cursor chain = chain_in(message);
  if (chain.rest.empty()) return;
  if (with_first) out.key("certificate").word(base64(chain_in(message).sized(3)));
  if (!with_chain) return;
  out.key("chain").open_array();
  while (!chain.rest.empty()) out.word(base64(chain.sized(3)));
  out.close_array();
}

}  // namespace baleen::eve
