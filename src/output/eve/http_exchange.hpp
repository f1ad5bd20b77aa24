#pragma once

#include <optional>
#include <vector>

#include "modules/detect/record/details.hpp"
#include "proto/http/header_table.hpp"

namespace baleen::eve {

// The head of a message, with its headers as rules see them. Its memory serves one head after another.
class HttpHead {
 public:
  // The bytes may go on beyond the head.
  void read(Bytes bytes);

  bool was_seen() const { return size_ > 0; }
  u32 size() const { return size_; }
  Bytes first_line() const { return first_line_; }
  Span<const http::Header> headers() const { return headers_; }
  std::optional<Bytes> find(std::string_view name) const;

 private:
  u32 size_ = 0;
  Bytes first_line_;
  Span<const http::Header> headers_;
  std::vector<http::Header> room_;
  std::vector<u8> text_;
};

struct ContentRange {
  u64 start;
  u64 end;
  std::optional<u64> size;
};

// The two sides of a transaction, as far as an event knows them.
struct HttpExchange {
  HttpHead request;
  HttpHead response;
  http::RequestLine request_line;
  u64 response_body_size = 0;  // as sent; of one that was cut, as announced

  void read(const Details& details);
  std::optional<ContentRange> content_range() const;
};

}  // namespace baleen::eve
