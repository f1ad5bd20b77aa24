#include "output/eve/file.hpp"

#include "output/eve/dialogue.hpp"
#include "output/eve/http.hpp"
#include "output/seen_files.hpp"
#include "proto/http/files.hpp"

namespace baleen::eve {
namespace {

void put_file_name(JsonWriter& out, const HttpExchange& exchange, const SeenFile& file) {
  if (!file.name.empty()) return out.text(file.name);
  if (!exchange.request.was_seen()) return out.word(unseen_target);
  out.text(http::name_by_path(exchange.request_line, [&](u32 size) { return out.scratch(size); }));
}

void put_file(const Record& record, const HttpExchange& exchange, const EveFileSettings& settings,
              const SeenFile& file) {
  const Facts& facts = record.details.facts;
  JsonWriter& out = record.out;
  out.open_object();
  const bool is_http = !is_dialogue(record.event.protocol);
  is_http ? put_file_name(out.key("filename"), exchange, file) : out.key("filename").text(file.name);
  out.key("gaps").truth(file.is_cut && facts.body_has_gap);
  out.key("state").word(!file.is_cut ? "CLOSED" : (facts.body_is_open ? "UNKNOWN" : "TRUNCATED"));
  std::set<std::string> hashes = file.is_cut || file.is_joined ? std::set<std::string>{} : settings.hashes;
  const bool is_stored = record.entry.stores_files && !file.contents.empty();
  if (is_stored) hashes.insert("sha256");
  for (const std::string& name : hashes) out.key(name).word(file_digest(name, file.contents));
  out.key("stored").truth(is_stored);
  out.key("size").number(file.size);
  if (const auto range = is_http ? exchange.content_range() : std::nullopt;
      range && !record.event.to_server && !file.is_joined) {
    out.key("start").number(range->start);
    out.key("end").number(range->end);
  }
  out.key("tx_id").number(record.event.transaction);
  out.close_object();
}

}  // namespace

void write_files(const Record& record, const HttpExchange& exchange, const EveFileSettings& settings) {
  JsonWriter& out = record.out;
  for (const SeenFile& file : files_of(record.entry, record.details, exchange)) {
    record.begin("fileinfo");
    if (is_dialogue(record.event.protocol)) {
      put_transaction(record, Logging::Place::file);
    } else {
      out.key("http").open_object();
      put_http_members(out, exchange, {.extended = true});
      out.close_object();
    }
    record.put_app_protocol();
    out.key("fileinfo");
    put_file(record, exchange, settings, file);
    record.end();
  }
}

void put_alert_files(const Record& record, const HttpExchange& exchange) {
  if (record.details.facts.body_size == 0) return;
  const std::vector<SeenFile> files = files_of(record.entry, record.details, exchange);
  if (files.empty()) return;
  record.out.key("files").open_array();
  for (const SeenFile& file : files) put_file(record, exchange, {}, file);
  record.out.close_array();
}

}  // namespace baleen::eve
