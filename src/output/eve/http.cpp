#include "output/eve/http.hpp"

#include "base/text.hpp"
#include "proto/http/uri.hpp"

namespace baleen::eve {
namespace {

void put_header_value(JsonWriter& out, std::string_view key, const HttpHead& head, std::string_view name) {
  if (const std::optional<Bytes> value = head.find(name)) out.key(key).text(*value);
}

void put_host(JsonWriter& out, const HttpExchange& exchange) {
  const http::RequestLine& line = exchange.request_line;
  Bytes authority = equal(line.method, literal<"CONNECT">()) ? line.target : http::split_target(line.target).authority;
  if (authority.empty() || authority[0] == '/') authority = exchange.request.find("host").value_or(Bytes{});
  const Bytes host = http::without_port(authority);
  if (host.empty()) return;
  const Span<u8> lowered = out.scratch(host.size());
  std::ranges::transform(host, lowered.begin(), to_lower);
  out.key("hostname").text(lowered);
  if (const auto port = parse_number<u16>(text_of(trim(authority.from(host.size() + 1)))))
    out.key("http_port").number(*port);
}

void put_content_range(JsonWriter& out, const HttpExchange& exchange) {
  const std::optional<Bytes> raw = exchange.response.find("content-range");
  if (!raw) return;
  out.key("content_range").open_object();
  out.key("raw").text(*raw);
  if (const std::optional<ContentRange> range = exchange.content_range()) {
    out.key("start").number(range->start);
    out.key("end").number(range->end);
    if (range->size) out.key("size").number(*range->size);
  }
  out.close_object();
}

void put_extended(JsonWriter& out, const HttpExchange& exchange) {
  const http::RequestLine& line = exchange.request_line;
  put_header_value(out, "http_refer", exchange.request, "referer");
  if (!line.method.empty()) out.key("http_method").text(line.method);
  if (!line.protocol.empty()) out.key("protocol").text(line.protocol);
  const Bytes code = http::split_status_line(exchange.response.first_line()).code;
  if (const auto status = parse_number<u16>(text_of(code)); status && *status >= 100 && *status <= 999) {
    out.key("status").number(*status);
  } else if (!code.empty()) {
    out.key("status_string").text(code);
  }
  put_header_value(out, "redirect", exchange.response, "location");
  out.key("length").number(exchange.response_body_size);
}

void put_headers(JsonWriter& out, std::string_view key, const HttpHead& head, bool all,
                 const std::vector<std::string>& names) {
  const auto is_listed = [&](const http::Header& header) {
    return all ||
           std::ranges::any_of(names, [&](const auto& name) { return equal_nocase(header.name, bytes_of(name)); });
  };
  if (std::ranges::none_of(head.headers(), is_listed)) return;
  out.key(key).open_array();
  for (const http::Header& header : head.headers()) {
    if (!is_listed(header)) continue;
    out.open_object();
    out.key("name").text(header.name);
    out.key("value").text(header.value);
    out.close_object();
  }
  out.close_array();
}

}  // namespace

void put_http_members(JsonWriter& out, const HttpExchange& exchange, const EveHttpSettings& settings) {
  put_host(out, exchange);
  const Bytes target = exchange.request.was_seen() ? exchange.request_line.target : bytes_of(unseen_target);
  if (!target.empty()) out.key("url").text(target);
  put_header_value(out, "http_user_agent", exchange.request, "user-agent");
  put_header_value(out, "xff", exchange.request, "x-forwarded-for");
  if (const std::optional<Bytes> type = exchange.response.find("content-type"))
    out.key("http_content_type").text(type->first(find_byte(*type, ';')));
  put_content_range(out, exchange);
  if (settings.extended) put_extended(out, exchange);
  put_headers(out, "request_headers", exchange.request, settings.all_request_headers, settings.headers);
  put_headers(out, "response_headers", exchange.response, settings.all_response_headers, settings.headers);
}

void write_http(const Record& record, const HttpExchange& exchange, const EveHttpSettings& settings) {
  record.begin("http");
  record.out.key("tx_id").number(record.event.transaction);
  record.out.key("http").open_object();
  put_http_members(record.out, exchange, settings);
  record.out.close_object();
  record.end();
}

}  // namespace baleen::eve
