#include <algorithm>
#include <cassert>

#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

struct NamedBuffer {
  std::string_view name;
  BufferKind kind;
  std::string_view old_name;  // another sticky spelling
  std::string_view modifier;  // moves the content before it
};

constexpr u8 in_request = direction::to_server;
constexpr u8 in_response = direction::to_client;
constexpr u8 both = direction::both;
constexpr u8 at_line = milestone::opening;
constexpr u8 at_head = milestone::head;
constexpr u8 at_body = milestone::body;

constexpr BufferKind http(Field field, u8 directions, u8 from, bool repeats = false) {
  return {field, any_http, directions, from, repeats};
}
constexpr BufferKind of_file(Field field) { return {field, file_carriers, both, at_body, true}; }
constexpr BufferKind fingerprint(Field field, u8 directions) { return {field, hello_carriers, directions, at_line}; }
constexpr BufferKind dns(Field field, u8 directions) {
  return {field, AppProtocol::dns, directions, milestone::opening, true};
}
constexpr BufferKind hello(Field field, u8 directions) {
  return {field, AppProtocol::tls, directions, milestone::opening};
}
constexpr BufferKind certificate(Field field, bool repeats = false) {
  return {field, AppProtocol::tls, both, milestone::head, repeats};
}

constexpr NamedBuffer buffers[] = {
    {"pkt_data", {Field::payload}},
    {"ip.src", {Field::source_address}},
    {"ip.dst", {Field::destination_address}},
    {"ipv4.hdr", {Field::ipv4_header}},
    {"ipv6.hdr", {Field::ipv6_header}},
    {"http.method", http(Field::http_method, in_request, at_line), "", "http_method"},
    {"http.uri", http(Field::http_uri, in_request, at_line), "", "http_uri"},
    {"http.uri.raw", http(Field::http_uri_raw, in_request, at_line), "", "http_raw_uri"},
    {"http.protocol", http(Field::http_protocol, both, at_line), "http_protocol"},
    {"http.request_line", http(Field::http_request_line, in_request, at_line), "http_request_line"},
    {"http.response_line", http(Field::http_response_line, in_response, at_line), "http_response_line"},
    {"http.stat_code", http(Field::http_status_code, in_response, at_line), "", "http_stat_code"},
    {"http.stat_msg", http(Field::http_status_message, in_response, at_line), "", "http_stat_msg"},
    {"http.header", http(Field::http_headers, both, at_head), "", "http_header"},
    {"http.header.raw", http(Field::http_headers_raw, both, at_head), "", "http_raw_header"},
    {"http.header_names", http(Field::http_header_names, both, at_head), "http_header_names"},
    {"http.request_header", http(Field::http_each_request_header, in_request, at_head, true), "http_request_header"},
    {"http.response_header", http(Field::http_each_response_header, in_response, at_head, true),
     "http_response_header"},
    {"http.start", http(Field::http_start, both, at_head), "http_start"},
    {"http.host", http(Field::http_host, in_request, at_head), "", "http_host"},
    {"http.host.raw", http(Field::http_host_raw, in_request, at_head), "", "http_raw_host"},
    {"http.user_agent", http(Field::http_user_agent, in_request, at_head), "", "http_user_agent"},
    {"http.cookie", http(Field::http_cookie, both, at_head), "", "http_cookie"},
    {"http.referer", http(Field::http_referer, in_request, at_head), "http_referer"},
    {"http.accept", http(Field::http_accept, in_request, at_head), "http_accept"},
    {"http.accept_enc", http(Field::http_accept_encoding, in_request, at_head), "http_accept_enc"},
    {"http.accept_lang", http(Field::http_accept_language, in_request, at_head), "http_accept_lang"},
    {"http.connection", http(Field::http_connection, both, at_head), "http_connection"},
    {"http.content_type", http(Field::http_content_type, both, at_head), "http_content_type"},
    {"http.content_len", http(Field::http_content_length, both, at_head), "http_content_len"},
    {"http.location", http(Field::http_location, in_response, at_head)},
    {"http.server", http(Field::http_server, in_response, at_head)},
    {"http.request_body", http(Field::http_request_body, in_request, at_body), "", "http_client_body"},
    {"http.response_body", http(Field::file_data, in_response, at_body), "", "http_server_body"},
    {"file.data", of_file(Field::file_data), "file_data"},
    {"file.magic", of_file(Field::file_start)},
    {"file.name", of_file(Field::file_name)},
    {"dns.query", dns(Field::dns_question_name, in_request), "dns_query"},
    {"dns.queries.rrname", dns(Field::dns_question_name, both), "dns.query.name"},
    {"dns.answers.rrname", dns(Field::dns_answer_name, both), "dns.answer.name"},
    {"dns.authorities.rrname", dns(Field::dns_authority_name, both)},
    {"dns.additionals.rrname", dns(Field::dns_additional_name, both)},
    {"dns.response.rrname", dns(Field::dns_any_name, in_response)},
    {"tls.sni", hello(Field::tls_server_name, in_request), "tls_sni"},
    {"tls.random", hello(Field::tls_random, both)},
    {"tls.random_time", hello(Field::tls_random_time, both)},
    {"tls.random_bytes", hello(Field::tls_random_bytes, both)},
    {"tls.alpn", {Field::tls_application_protocol, AppProtocol::tls, both, milestone::opening, true}},
    {"ja4.hash", fingerprint(Field::ja4_hash, in_request)},
    {"ja3.string", fingerprint(Field::ja3_string, in_request), "ja3_string"},
    {"ja3.hash", fingerprint(Field::ja3_hash, in_request), "ja3_hash"},
    {"ja3s.string", fingerprint(Field::ja3_string, in_response)},
    {"ja3s.hash", fingerprint(Field::ja3_hash, in_response)},
    {"tls.certs", certificate(Field::tls_certificate, true)},
    {"tls.cert_subject", certificate(Field::tls_subject), "tls_cert_subject"},
    {"tls.cert_issuer", certificate(Field::tls_issuer), "tls_cert_issuer"},
    {"tls.cert_serial", certificate(Field::tls_serial), "tls_cert_serial"},
    {"tls.cert_fingerprint", certificate(Field::tls_fingerprint), "tls_cert_fingerprint"},
    {"tls.subjectaltname", certificate(Field::tls_alternative_name, true)},
};

// The old keywords that take their pattern as a value.
void add_pattern_keyword(KeywordTable& table, std::string_view name, std::string_view buffer) {
  table.add(name, [buffer](RuleDraft& draft, std::string_view value) {
    DraftContent content;
    content.operation.negated = take_prefix(value, "!");
    content.pattern = parse_pattern(unquoted(value));
    draft.add_test_to(buffer_named(buffer), content);
  });
}

void add_header_buffer(KeywordTable& table, std::string_view name, Field field, u8 protocol) {
  table.add_flag(name, [field, protocol](RuleDraft& draft) {
    const bool is_icmp = protocol == ip_protocol::icmp || protocol == ip_protocol::icmpv6;
    if (is_icmp && draft.rule.ip_protocol == Rule::any_icmp) draft.rule.ip_protocol = protocol;
    draft.require_ip_protocol(protocol);
    draft.select_buffer({field});
  });
}

}  // namespace

const BufferKind& buffer_named(std::string_view name) {
  const auto* found = std::ranges::find(buffers, name, &NamedBuffer::name);
  assert(found != std::end(buffers));
  return found->kind;
}

void add_buffer_keywords(KeywordTable& table) {
  for (const NamedBuffer& buffer : buffers) {
    const auto select = [&buffer](RuleDraft& draft) { draft.select_buffer(buffer.kind); };
    table.add_flag(buffer.name, select);
    if (!buffer.old_name.empty()) table.add_flag(buffer.old_name, select);
    if (buffer.modifier.empty()) continue;
    table.add_flag(buffer.modifier, [&buffer](RuleDraft& draft) { draft.move_last_content(buffer.kind); });
  }
  add_header_buffer(table, "tcp.hdr", Field::tcp_header, ip_protocol::tcp);
  add_header_buffer(table, "udp.hdr", Field::udp_header, ip_protocol::udp);
  add_header_buffer(table, "icmpv4.hdr", Field::icmpv4_header, ip_protocol::icmp);
  add_header_buffer(table, "icmpv6.hdr", Field::icmpv6_header, ip_protocol::icmpv6);
  table.add("absent", [](RuleDraft& draft, std::string_view value) {
    draft.allow_absence(value.empty() ? Absence::is_required
                                      : choose<Absence>(value, {{"or_else", Absence::suffices}}));
  });
  add_pattern_keyword(table, "uricontent", "http.uri");
  add_pattern_keyword(table, "tls.subject", "tls.cert_subject");
  add_pattern_keyword(table, "tls.issuerdn", "tls.cert_issuer");
  add_pattern_keyword(table, "tls.fingerprint", "tls.cert_fingerprint");
}

}  // namespace baleen
