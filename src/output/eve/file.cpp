#include "output/eve/file.hpp"

#include <openssl/evp.h>

#include <utility>

#include "output/eve/http.hpp"
#include "proto/http/multipart.hpp"
#include "proto/http/uri.hpp"

namespace baleen::eve {
namespace {

struct SeenFile {
  Bytes name;  // empty: it goes by the request's path
  Bytes contents;
  u64 size;
  bool is_cut;
  bool is_joined = false;  // from ranges, whose contents are gone
};

// From a Content-Disposition (RFC 6266).
Bytes disposition_name(Bytes header) {
  const Bytes key = literal("filename=");
  const Bytes value = trim_front(header.from(find_bytes(header, key, true) + key.size()));
  if (starts_with(value, literal("\""))) return value.from(1).first(find_byte(value.from(1), '"'));
  return trim(value.first(lesser(find_byte(value, ';'), find_byte(value, '\n'))));
}

void put_file_name(JsonWriter& out, const HttpExchange& exchange, const SeenFile& file) {
  if (!file.name.empty()) return out.text(file.name);
  if (!exchange.request.was_seen()) return out.word(unseen_target);
  const Bytes path = http::split_target(exchange.request_line.target).path;
  out.text(http::normalise_uri({{}, path}, {}, out.scratch(path.size())));
}

void put_hashes(JsonWriter& out, Bytes contents, const EveFileSettings& settings) {
  for (const std::string& name : settings.hashes) {
    std::array<u8, EVP_MAX_MD_SIZE> digest{};
    size_t size = 0;
    if (EVP_Q_digest(nullptr, name.c_str(), nullptr, contents.data(), contents.size(), digest.data(), &size) == 1)
      out.key(name).hex({digest.data(), static_cast<u32>(size)});
  }
}

void put_file(const Record& record, const HttpExchange& exchange, const EveFileSettings& settings,
              const SeenFile& file) {
  const Facts& facts = record.details.facts;
  JsonWriter& out = record.out;
  out.open_object();
  put_file_name(out.key("filename"), exchange, file);
  out.key("gaps").truth(file.is_cut && facts.body_has_gap);
  out.key("state").word(!file.is_cut ? "CLOSED" : (facts.body_is_open ? "UNKNOWN" : "TRUNCATED"));
  if (!file.is_cut && !file.is_joined) put_hashes(out, file.contents, settings);
  out.key("stored").truth(false);
  out.key("size").number(file.size);
  if (const auto range = exchange.content_range(); range && !record.event.to_server && !file.is_joined) {
    out.key("start").number(range->start);
    out.key("end").number(range->end);
  }
  out.key("tx_id").number(record.event.transaction);
  out.close_object();
}

template <class Visit>
void for_each_file_of_form(Bytes body, Bytes boundary, const Visit& visit) {
  u32 passed = 0;
  http::for_each_uploaded_file(body, boundary, [&](u32 offset, u32 size) {
    u32 part = passed;
    for (u32 next = 0; (next = http::find_delimiter(body, boundary, part + 2)) < offset;) part = next;
    passed = offset + size;
    visit(SeenFile{disposition_name(body.first(offset).from(part)), body.slice(offset, size), size,
                   passed == body.size()});
  });
}

// The files of a form are found only if the body came along.
template <class Visit>
void for_each_file(const Record& record, const HttpExchange& exchange, const Visit& visit) {
  const Facts& facts = record.details.facts;
  const Bytes body = record.details[Part::body];
  SeenFile whole{{}, body, facts.body_size, facts.body_cut || facts.body_is_open};
  if (!record.event.to_server) {
    whole.name = disposition_name(exchange.response.find("content-disposition").value_or(Bytes{}));
    if (facts.body_has_gap) whole.size = greater(whole.size, exchange.response_body_size);
  } else {
    const Bytes method = exchange.request_line.method;
    if (!equal(method, literal("POST")) && !equal(method, literal("PUT"))) return;
    const Bytes boundary = http::multipart_boundary(exchange.request.find("content-type").value_or(Bytes{}));
    if (!boundary.empty()) return for_each_file_of_form(body, boundary, visit);
  }
  if (whole.size > 0) visit(whole);
  if (record.entry.completes_file) visit(SeenFile{whole.name, {}, *exchange.content_range()->size, false, true});
}

}  // namespace

void write_files(const Record& record, const HttpExchange& exchange, const EveFileSettings& settings) {
  JsonWriter& out = record.out;
  for_each_file(record, exchange, [&](const SeenFile& file) {
    record.begin("fileinfo");
    out.key("http").open_object();
    put_http_members(out, exchange, {.extended = true});
    out.close_object();
    record.put_app_protocol();
    out.key("fileinfo");
    put_file(record, exchange, settings, file);
    record.end();
  });
}

void put_alert_files(const Record& record, const HttpExchange& exchange) {
  if (record.details.facts.body_size == 0) return;
  bool any = false;
  for_each_file(record, exchange, [&](const SeenFile& file) {
    if (!std::exchange(any, true)) record.out.key("files").open_array();
    put_file(record, exchange, {}, file);
  });
  if (any) record.out.close_array();
}

}  // namespace baleen::eve
