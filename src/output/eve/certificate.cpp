#include "output/eve/certificate.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <utility>

#include "proto/tls/distinguished_name.hpp"
#include "proto/tls/validity.hpp"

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
  tls::for_each_alternative_name(
      extensions, [&](u32 size) { return out.scratch(size); },
      [&](Bytes name) {
        if (!std::exchange(any, true)) out.key("subjectaltname").open_array();
        out.text(name);
      });
  if (any) out.close_array();
}

void put_validity_time(JsonWriter& out, std::string_view key, const tls::CivilTime& time) {
  if (!time.is_valid()) return;
  out.key(key).word(fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", time.year, time.month, time.day, time.hour,
                                time.minute, time.second));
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
    put_hex(leaf.serial, true, true, serial);
    out.key("serial").text(serial.written());
  }
  if (wants(TlsField::fingerprint)) {
    std::array<u8, SHA_DIGEST_LENGTH> digest{};
    out.key("fingerprint").hex({SHA1(der.data(), der.size(), digest.data()), digest.size()}, true);
  }
  Cursor validity{leaf.validity};
  const tls::CivilTime not_before = tls::read_time(validity);
  if (wants(TlsField::not_before)) put_validity_time(out, "notbefore", not_before);
  if (wants(TlsField::not_after)) put_validity_time(out, "notafter", tls::read_time(validity));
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
