#include "output/eve/tls.hpp"

#include <fmt/core.h>

#include "output/eve/certificate.hpp"
#include "proto/tls/ja3.hpp"
#include "proto/tls/ja4.hpp"

namespace baleen::eve {
namespace {

u16 version_of(const tls::Hello& hello) { return Cursor{hello.true_version()}.be16(); }

std::string version_name(u16 version) {
  static constexpr std::string_view names[] = {"SSLv3", "TLSv1", "TLS 1.1", "TLS 1.2", "TLS 1.3"};
  if (version >= 0x300 && version <= 0x304) return std::string{names[version - 0x300]};
  if (version >> 8 == 0x7f) return fmt::format("TLS 1.3 draft-{}", version & 0xff);
  if (version >> 8 == 0xfb) return fmt::format("TLS 1.3 draft-{}-fb", version & 0xff);
  if (version == 0) return "UNDETERMINED";
  return version == 2 ? "SSLv2" : fmt::format("0x{:04x}", version);
}

// The earliest drafts of TLS 1.3 had its number where later ones have that of TLS 1.2.
std::string version_name(const tls::Hello& hello) {
  return Cursor{hello.version}.be16() == 0x304 ? "TLS 1.3 draft-<16" : version_name(version_of(hello));
}

void put_ja3(JsonWriter& out, std::string_view key, const tls::Hello& hello, u32 hello_size) {
  if (hello.random.empty()) return;
  Writer text{out.scratch(tls::ja3_growth * hello_size)};
  tls::Ja3Writer{text}.write(hello);
  const auto digest = md5(text.written());
  out.key(key).open_object();
  out.key("hash").hex({digest.data(), digest.size()});
  out.key("string").text(text.written());
  out.close_object();
}

void put_application_protocols(JsonWriter& out, std::string_view key, const tls::Hello& hello) {
  Cursor names = hello.application_protocols();
  if (names.rest.empty()) return;
  out.key(key).open_array();
  while (!names.rest.empty()) out.text(names.sized(1));
  out.close_array();
}

void put_numbers(JsonWriter& out, std::string_view key, Bytes numbers) {
  if (numbers.empty()) return;
  out.key(key).open_array();
  for (Cursor in{numbers}; in.rest.size() >= 2;) {
    if (const u16 number = in.be16(); !tls::is_grease(number)) out.number(number);
  }
  out.close_array();
}

void put_hello(JsonWriter& out, std::string_view key, const tls::Hello& hello) {
  if (hello.random.empty()) return;
  out.key(key).open_object();
  out.key("version").word(hello.from_client ? version_name(hello) : version_name(Cursor{hello.version}.be16()));
  hello.from_client ? put_numbers(out, "ciphers", hello.cipher_suites)
                    : out.key("cipher").number(Cursor{hello.cipher_suites}.be16());
  if (!hello.extensions.empty()) {
    out.key("exts").open_array();
    hello.for_each_extension([&](u16 type, Bytes /*value*/) {
      if (!tls::is_grease(type)) out.number(type);
    });
    out.close_array();
  }
  if (hello.from_client) put_numbers(out, "sig_algs", hello.find(tls::extension::signature_algorithms).sized(2));
  out.close_object();
}

}  // namespace

void TlsFormat::Side::read(Bytes records, bool is_client) {
  flight = tls::read_flight(records, [&](u32 size) {
    joined.resize(greater<size_t>(joined.size(), size));
    return span_of(joined);
  });
  hello = tls::read_hello(flight.hello, is_client);
}

void TlsFormat::read(const Record& record) {
  client_.read(record.details[Part::request], true);
  server_.read(record.details[Part::response], false);
}

bool TlsFormat::hides_certificates() const { return version_of(server_.hello) > 0x303; }

bool TlsFormat::is_resumed() const {
  if (!server_.flight.has_hello || server_.flight.has_certificates || hides_certificates()) return false;
  const Bytes session = server_.hello.session_id;
  return server_.flight.changes_cipher || (!session.empty() && equal(session, client_.hello.session_id));
}

void TlsFormat::write(const Record& record, const EveTlsSettings& settings) {
  read(record);
  if (!server_.flight.has_certificates && !hides_certificates() && !(settings.resumed_sessions && is_resumed())) return;
  record.begin("tls");
  put_handshake(record, settings);
  record.end();
}

void TlsFormat::put_context(const Record& record) {
  read(record);
  put_handshake(record, extended_);
}

void TlsFormat::put_handshake(const Record& record, const EveTlsSettings& settings) const {
  using enum TlsField;
  const auto wants = [&](TlsField field) { return settings.fields.contains(field); };
  JsonWriter& out = record.out;
  out.key("tls").open_object();
  put_certificate_members(out, server_.flight.certificates, settings);
  if (wants(session_resumed) && is_resumed()) out.key("session_resumed").truth(true);
  if (const Bytes name = client_.hello.server_name(); wants(sni) && !name.empty()) out.key("sni").text(name);
  if (wants(version)) out.key("version").word(version_name(server_.hello));
  put_certificate_bytes(out, server_.flight.certificates, wants(certificate), wants(chain));
  put_fingerprints(record, settings);
  if (wants(client_alpns)) put_application_protocols(out, "client_alpns", client_.hello);
  if (wants(server_alpns)) put_application_protocols(out, "server_alpns", server_.hello);
  if (wants(client_handshake)) put_hello(out, "client_handshake", client_.hello);
  if (wants(server_handshake)) put_hello(out, "server_handshake", server_.hello);
  const Bytes own_chain = client_.flight.certificates;
  if ((wants(client_names) || wants(client_certificate) || wants(client_chain)) &&
      !Cursor{own_chain}.sized(3).empty()) {
    out.key("client").open_object();
    put_certificate_members(out, own_chain, extended_);
    put_certificate_bytes(out, own_chain, wants(client_certificate), wants(client_chain));
    out.close_object();
  }
  if (const AppProtocol first = record.details.facts.first_protocol; first != AppProtocol::unknown)
    out.key("from_proto").word(name_of(first));
  out.close_object();
}

void TlsFormat::put_fingerprints(const Record& record, const EveTlsSettings& settings) const {
  JsonWriter& out = record.out;
  if (record.settings.ja3.value_or(record.rules.use_ja3)) {
    if (settings.fields.contains(TlsField::ja3)) put_ja3(out, "ja3", client_.hello, client_.flight.hello.size());
    if (settings.fields.contains(TlsField::ja3s)) put_ja3(out, "ja3s", server_.hello, server_.flight.hello.size());
  }
  if (!record.settings.ja4 || !settings.fields.contains(TlsField::ja4) || client_.hello.random.empty()) return;
  std::array<u8, tls::ja4_size> letters{};
  Writer text{{letters.data(), letters.size()}};
  tls::Ja4Writer{client_.hello, out.scratch(tls::ja4_growth * client_.flight.hello.size()), text}.write();
  out.key("ja4").text(text.written());
}

}  // namespace baleen::eve
