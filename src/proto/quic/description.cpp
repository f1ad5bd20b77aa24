#include "proto/description.hpp"

#include <fmt/format.h>

#include "proto/quic/fields.hpp"
#include "proto/quic/wire.hpp"

namespace baleen::quic {
namespace {

// From IANA's registry, but for Suricata's `alpn`.
constexpr NamedNumber extension_names[] = {{0, "server_name"},
                                           {1, "max_fragment_length"},
                                           {5, "status_request"},
                                           {10, "supported_groups"},
                                           {11, "ec_point_formats"},
                                           {13, "signature_algorithms"},
                                           {16, "alpn"},
                                           {18, "signed_certificate_timestamp"},
                                           {21, "padding"},
                                           {22, "encrypt_then_mac"},
                                           {23, "extended_master_secret"},
                                           {27, "compress_certificate"},
                                           {28, "record_size_limit"},
                                           {34, "delegated_credentials"},
                                           {35, "session_ticket"},
                                           {41, "pre_shared_key"},
                                           {42, "early_data"},
                                           {43, "supported_versions"},
                                           {44, "cookie"},
                                           {45, "psk_key_exchange_modes"},
                                           {47, "certificate_authorities"},
                                           {49, "post_handshake_auth"},
                                           {50, "signature_algorithms_cert"},
                                           {51, "key_share"},
                                           {57, "quic_transport_parameters"},
                                           {65281, "renegotiation_info"}};

void put_extension(JsonWriter& out, const tls::Hello& hello, u16 type) {
  out.open_object();
  if (const std::string_view name = name_in(extension_names, type); !name.empty()) out.key("name").word(name);
  out.key("type").number(type);
  if (type == tls::extension::server_name || type == tls::extension::application_protocols) {
    out.key("values").open_array();
    if (type == tls::extension::server_name) out.text(hello.server_name());
    for (Cursor in = hello.application_protocols(); type != tls::extension::server_name && !in.rest.empty();)
      out.text(in.sized(1));
    out.close_array();
  }
  out.close_object();
}

void put_hello(JsonWriter& out, Bytes body, bool from_client) {
  const tls::Hello hello = tls::read_hello(body, from_client);
  Writer ja3{out.scratch(tls::ja3_growth * body.size())};
  tls::Ja3Writer{ja3}.write(hello);
  out.key(from_client ? "ja3" : "ja3s").open_object();
  out.key("hash").hex({md5(ja3.written()).data(), 16});
  out.key("string").text(ja3.written());
  out.close_object();
  if (from_client) {
    std::array<u8, tls::ja4_size> letters{};
    Writer ja4{{letters.data(), tls::ja4_size}};
    tls::Ja4Writer{hello, out.scratch(tls::ja4_growth * body.size()), ja4}.write('q');
    out.key("ja4").text(ja4.written());
  }
  out.key("extensions").open_array();
  hello.for_each_extension([&](u16 type, Bytes /*value*/) { put_extension(out, hello, type); });
  out.close_array();
}

void put_members(const Logging& log) {
  JsonWriter& out = log.out;
  out.key("quic").open_object();
  if (const auto version = static_cast<u32>(log.notes.number(field::version)); is_google(version)) {
    log.put_text("version", field::version);
  } else {
    out.key("version").word(fmt::format("{:x}", version));
  }
  log.put_text("sni", field::server_name);
  log.put_text("ua", field::user_agent);
  if (log.notes.has(field::cyu_hash)) {
    out.key("cyu").open_array();
    out.open_object();
    log.put_text("hash", field::cyu_hash);
    log.put_text("string", field::cyu_string);
    out.close_object();
    out.close_array();
  }
  if (log.notes.has(field::hello))
    put_hello(out, log.notes.last(field::hello), log.notes.has(field::hello, direction::to_server));
  out.close_object();
}

DialogueKeyword of_packet(std::string_view name, Field field, u8 directions = direction::to_server) {
  return {name, field, DialogueKeyword::Kind::buffer, directions, milestone::opening};
}

}  // namespace

Description description() {
  return {.name = "quic",
          .section = "quic",
          .record_type = "quic",
          .ports = {443, 80},
          .keywords = {of_packet("quic.version", field::version, direction::both),
                       of_packet("quic.sni", field::server_name), of_packet("quic.ua", field::user_agent),
                       of_packet("quic.cyu.hash", field::cyu_hash), of_packet("quic.cyu.string", field::cyu_string)},
          .events = "failed_decrypt error_on_data crypto_frag_too_long",
          .put_members = put_members,
          .logs_packet_direction = true,
          .takes_datagrams = true};
}

}  // namespace baleen::quic
