#include "output/eve/http_exchange.hpp"

namespace baleen::eve {

void HttpHead::read(Bytes bytes) {
  Bytes rest = bytes;
  first_line_ = http::take_line(rest);
  const Bytes block = rest;
  u32 lines = 0;
  while (!http::take_line(rest).empty()) ++lines;
  size_ = bytes.size() - rest.size();
  room_.resize(lines);
  text_.resize(greater<size_t>(text_.size(), http::HeaderTable::text_size(block, lines)));
  Writer text{span_of(text_)};
  headers_ = http::HeaderTable{block, span_of(room_), text}.headers();
}

std::optional<Bytes> HttpHead::find(std::string_view name) const {
  for (const http::Header& header : headers_) {
    if (equal_nocase(header.name, bytes_of(name))) return header.value;
  }
  return std::nullopt;
}

void HttpExchange::read(const Details& details) {
  request.read(details[Part::request]);
  response.read(details[Part::response]);
  request_line = http::split_request_line(request.first_line());
  response_body_size = details.facts.response_size - lesser(response.size(), details.facts.response_size);
  if (!details.facts.response_cut || response.find("transfer-encoding")) return;
  const u64 announced = http::first_number(response.find("content-length").value_or(Bytes{}), 10);
  if (announced != http::not_a_number) response_body_size = announced;
}

std::optional<ContentRange> HttpExchange::content_range() const {  // RFC 9110, section 14.4
  const Bytes value = response.find("content-range").value_or(Bytes{});
  const u32 slash = find_byte(value, '/');
  const u32 dash = find_byte(value.first(slash), '-');
  const u64 start = http::first_number(value.first(dash), 10);
  const u64 end = http::first_number(value.first(slash).from(dash), 10);
  const u64 size = http::first_number(value.from(slash), 10);
  if (start == http::not_a_number || end == http::not_a_number) return std::nullopt;
  return ContentRange{start, end, size == http::not_a_number ? std::nullopt : std::optional{size}};
}

}  // namespace baleen::eve
