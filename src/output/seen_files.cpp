#include "output/seen_files.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <array>

#include "base/error.hpp"
#include "proto/dialogue/notes.hpp"
#include "proto/http/files.hpp"

namespace baleen {

std::vector<SeenFile> files_of(const LogEntry& entry, const Details& details, const eve::HttpExchange& exchange) {
  const Facts& facts = details.facts;
  const Bytes body = details[Part::body];
  if (is_dialogue(entry.event->protocol)) {
    const Notes notes{details[Part::request]};
    const u64 offset = notes.number(file_offset_tag);
    if (!facts.has_file) return {};
    return {{notes.last(Field::file_name), offset == 0 ? body : Bytes{}, offset + facts.body_size, facts.body_cut,
             offset > 0}};
  }
  const bool is_request = entry.event->to_server;
  const http::FileCarrier carrier{is_request, exchange.request_line.method,
                                  exchange.request.find("content-type").value_or(Bytes{}),
                                  exchange.response.find("content-disposition").value_or(Bytes{})};
  std::vector<SeenFile> files;
  carrier.for_each_file(body, [&](const http::File& file) {
    if (file.offset > 0) {
      files.push_back({file.given_name, body.slice(file.offset, file.size), file.size, file.ends_with_body});
      return;
    }
    const u64 size = greater<u64>(facts.body_size, !is_request && facts.body_has_gap ? exchange.response_body_size : 0);
    if (size > 0) files.push_back({file.given_name, body, size, facts.body_cut || facts.body_is_open});
    if (entry.completes_file) files.push_back({file.given_name, {}, *exchange.content_range()->size, false, true});
  });
  return files;
}

std::string file_digest(const std::string& algorithm, Bytes contents) {
  std::array<u8, EVP_MAX_MD_SIZE> digest{};
  size_t size = 0;
  if (EVP_Q_digest(nullptr, algorithm.c_str(), nullptr, contents.data(), contents.size(), digest.data(), &size) != 1)
    throw Error(fmt::format("OpenSSL does not offer {}", algorithm));
  return fmt::format("{:02x}", fmt::join(digest.begin(), digest.begin() + size, ""));
}

}  // namespace baleen
