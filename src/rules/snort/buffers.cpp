#include "rules/snort/buffers.hpp"

#include <algorithm>
#include <map>

#include "rules/keywords/keyword_table.hpp"
#include "rules/snort/values.hpp"

namespace baleen::snort {
namespace {

const std::map<std::string_view, std::string_view>& whole_buffers() {
  static const std::map<std::string_view, std::string_view> names{{"base64_data", "base64_data"},
                                                                  {"dce_stub_data", "dcerpc.stub_data"},
                                                                  {"file_data", "file.data"},
                                                                  {"http_client_body", "http.request_body"},
                                                                  {"http_cookie", "http.cookie"},
                                                                  {"http_header", "http.header"},
                                                                  {"http_method", "http.method"},
                                                                  {"http_raw_body", "file.data"},
                                                                  {"http_raw_cookie", "http.cookie"},
                                                                  {"http_raw_header", "http.header.raw"},
                                                                  {"http_raw_request", "http.request_line"},
                                                                  {"http_raw_status", "http.response_line"},
                                                                  {"http_raw_uri", "http.uri.raw"},
                                                                  {"http_stat_code", "http.stat_code"},
                                                                  {"http_stat_msg", "http.stat_msg"},
                                                                  {"http_uri", "http.uri"},
                                                                  {"http_version", "http.protocol"},
                                                                  {"pkt_data", "pkt_data"},
                                                                  {"raw_data", "pkt_data"}};
  return names;
}

void narrow_to_field(Buffer& buffer, const std::string& field) {
  static const std::map<std::string_view, std::string_view> extracted{{"accept", "http.accept"},
                                                                      {"accept-encoding", "http.accept_enc"},
                                                                      {"accept-language", "http.accept_lang"},
                                                                      {"connection", "http.connection"},
                                                                      {"content-length", "http.content_len"},
                                                                      {"content-type", "http.content_type"},
                                                                      {"host", "http.host.raw"},
                                                                      {"location", "http.location"},
                                                                      {"referer", "http.referer"},
                                                                      {"server", "http.server"},
                                                                      {"user-agent", "http.user_agent"}};
  if (field.empty()) refuse("field needs the name of a header");
  if (extracted.contains(field)) {
    buffer.name = extracted.at(field);
    return;
  }
  if (field == "cookie" || field == "set-cookie") {
    buffer.name = "http.cookie";
    buffer.directions &= field == "cookie" ? direction::to_server : direction::to_client;
    return;
  }
  buffer.part = "(?im)^";
  for (const char c : field) {
    const bool plain = is_lower(static_cast<u8>(c)) || is_digit(static_cast<u8>(c)) || c == '-';
    buffer.part += plain ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<u8>(c));
  }
  buffer.part += R"(:[ \t]*([^\r\n]*))";
}

// Decoding can make separators, so all but the normalised path are cut from the URI as it was sent.
void narrow_to_component(Buffer& buffer, std::string_view component) {
  buffer.part = choose<std::string_view>(component, {{"scheme", R"(^([A-Za-z][\w+.-]*):\x2f\x2f)"},
                                                     {"host", R"(^[\w+.-]+:\x2f\x2f(\[[^\]]*\]|[^:\x2f?#]+))"},
                                                     {"port", R"(^[\w+.-]+:\x2f\x2f[^\x2f?#]*:(\d+)(?:[\x2f?#]|$))"},
                                                     {"path", R"(^(?:[\w+.-]+:\x2f\x2f[^\x2f?#]*)?(\x2f[^?#]*))"},
                                                     {"query", R"(^[^?#]*\?([^#]+))"},
                                                     {"fragment", "#(.+)"}});
  if (buffer.name == "http.uri" && component != "path") {
    buffer.name = "http.uri.raw";
    buffer.decoded = component != "scheme" && component != "port";
  }
}

// Snort's http_header ends with the blank line, which only Suricata's raw headers have.
bool looks_for_blank_line(std::span<const RuleOption> following) {
  for (const auto& [name, value] : following) {
    if (whole_buffers().contains(name)) break;
    if (name == "content") {
      const std::string text = split_quoted(value).text;
      if (text.starts_with('"') && parse_pattern(unquoted(text)).find("\n\r\n") != std::string::npos) return true;
    } else if (name == "pcre" || name == "regex") {
      const std::string text = lowered(value);
      if (text.find(R"(\n\r\n)") != std::string::npos || text.find(R"(\x0a\x0d\x0a)") != std::string::npos) return true;
    }
  }
  return false;
}

}  // namespace

RuleOptions Buffer::selection() const {
  if (part.empty()) return {{name}};
  // pcrexform leaves a buffer whole if it finds nothing.
  RuleOptions options{
      {name}, {"pcre", fmt::format("\"/{}/\"", part)}, {name}, {"pcrexform", fmt::format("\"{}\"", part)}};
  if (decoded) options.push_back({"url_decode"});
  return options;
}

std::optional<Buffer> find_buffer(std::span<const RuleOption> options, u8 directions) {
  const auto& [name, value] = options.front();
  if (!whole_buffers().contains(name)) return {};
  Buffer buffer{std::string{whole_buffers().at(name)}};
  if (name == "http_raw_body" && directions == direction::to_server) buffer.name = "http.request_body";
  if (name == "http_header" && looks_for_blank_line(options.subspan(1))) buffer.name = "http.header.raw";
  for (const std::string_view setting : value.empty() ? std::vector<std::string_view>{} : split(value, ',')) {
    const auto [word, argument] = split_word(setting);
    if (word == "with_header" || word == "with_body") continue;  // a rule waits for its last buffer anyway
    if (word == "with_trailer") throw Unsupported("trailers are not inspected");
    if (word == "request") {
      buffer.directions &= direction::to_server;
    } else if (word == "field" && name.ends_with("_header")) {
      narrow_to_field(buffer, lowered(unquoted(argument)));
    } else if (name.ends_with("_uri")) {
      narrow_to_component(buffer, word);
    } else {
      refuse("'{}' is not one of its options", setting);
    }
  }
  if (buffer.is_http()) buffer.directions &= buffer_named(buffer.name).directions;
  return buffer;
}

}  // namespace baleen::snort
