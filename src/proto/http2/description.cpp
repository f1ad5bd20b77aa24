#include "proto/http2/names.hpp"

namespace baleen::http2 {
namespace {

constexpr NamedNumber frame_types[] = {{0, "DATA"},        {1, "HEADERS"},  {2, "PRIORITY"},     {3, "RSTSTREAM"},
                                       {3, "RST_STREAM"},  {4, "SETTINGS"}, {5, "PUSHPROMISE"},  {5, "PUSH_PROMISE"},
                                       {6, "PING"},        {7, "GOAWAY"},   {8, "WINDOWUPDATE"}, {8, "WINDOW_UPDATE"},
                                       {9, "CONTINUATION"}};

constexpr NamedNumber errors[] = {{0, "NO_ERROR"},
                                  {1, "PROTOCOL_ERROR"},
                                  {2, "INTERNAL_ERROR"},
                                  {3, "FLOW_CONTROL_ERROR"},
                                  {4, "SETTINGS_TIMEOUT"},
                                  {5, "STREAM_CLOSED"},
                                  {6, "FRAME_SIZE_ERROR"},
                                  {7, "REFUSED_STREAM"},
                                  {8, "CANCEL"},
                                  {9, "COMPRESSION_ERROR"},
                                  {10, "CONNECT_ERROR"},
                                  {11, "ENHANCE_YOUR_CALM"},
                                  {12, "INADEQUATE_SECURITY"},
                                  {13, "HTTP_1_1_REQUIRED"}};

void put_joined_name(JsonWriter& out, std::span<const NamedNumber> names, u64 number) {
  std::string name{name_in(names, number)};
  std::erase(name, '_');
  out.word(name.empty() ? std::to_string(number) : name);
}

void put_headers(const Logging& log, std::string_view key, u8 way) {
  if (!log.notes.has(field::header, way)) return;
  JsonWriter& out = log.out;
  out.key(key).open_array();
  log.notes.for_each([&](const Note& note) {
    if (note.directions != way || (note.tag != field::header && note.tag != field::table_size)) return;
    out.open_object();
    if (note.tag == field::table_size) {
      out.key("table_size_update").number(note.number());
    } else {
      out.key("name").text(split_header(note.value).name);
      out.key("value").text(split_header(note.value).value);
    }
    out.close_object();
  });
  out.close_array();
}

void put_common_headers(const Logging& log) {
  const auto put_text = [&](std::string_view key, std::string_view name) {
    if (const Bytes value = find_header(log.notes, direction::to_server, bytes_of(name)); !value.empty())
      log.out.key(key).text(value);
  };
  const auto put_number = [&](std::string_view key, std::string_view name) {
    const u64 value = http::first_number(find_header(log.notes, direction::to_client, bytes_of(name)), 10);
    if (value != http::not_a_number) log.out.key(key).number(value);
  };
  put_text("hostname",
           find_header(log.notes, direction::to_server, bytes_of(":authority")).empty() ? "host" : ":authority");
  put_text("url", ":path");
  put_text("http_user_agent", "user-agent");
  put_text("http_method", ":method");
  put_number("status", ":status");
  put_number("length", "content-length");
}

bool has_control(Notes notes, u8 way) {
  return notes.has(field::setting, way) || notes.has(field::error, way) || notes.has(field::priority, way);
}

void put_control(const Logging& log, std::string_view key, u8 way) {
  if (!has_control(log.notes, way)) return;
  JsonWriter& out = log.out;
  out.key(key).open_object();
  if (log.notes.has(field::setting, way)) {
    out.key("settings").open_array();
    log.notes.for_each(field::setting, way, [&](Bytes setting) {
      Cursor in{setting};
      out.open_object();
      put_joined_name(out.key("settings_id"), setting_names, in.be16());
      out.key("settings_value").number(in.be32());
      out.close_object();
    });
    out.close_array();
  }
  if (log.notes.has(field::error, way))
    put_joined_name(out.key("error_code"), errors, log.notes.number(field::error, way));
  log.put_number("priority", field::priority, way);
  out.close_object();
}

bool says_anything(const Logging& log) {
  return log.notes.has(field::header) || has_control(log.notes, direction::both);
}

void put_members(const Logging& log) {
  if (!log.notes.has(field::stream)) return;
  JsonWriter& out = log.out;
  out.key("http").open_object();
  out.key("version").word("2");
  put_headers(log, "request_headers", direction::to_server);
  put_headers(log, "response_headers", direction::to_client);
  put_common_headers(log);
  out.key("http2").open_object();
  log.put_number("stream_id", field::stream);
  put_control(log, "request", direction::to_server);
  put_control(log, "response", direction::to_client);
  out.close_object();
  out.close_object();
}

DialogueKeyword of_frames(std::string_view name, Field field, std::span<const NamedNumber> values = {}) {
  return {name, field, DialogueKeyword::Kind::number, direction::both, milestone::body, values};
}

}  // namespace

Description description() {
  using enum DialogueKeyword::Kind;
  return {.name = "http2",
          .section = "http2",
          .record_type = "http",
          .options = {{"max-streams", DialogueOption::Kind::size, 256},
                      {"max-table-size", DialogueOption::Kind::size, 64 * kib}},
          .keywords = {of_frames("http2.frametype", field::frame_type, frame_types),
                       of_frames("http2.errorcode", field::error, errors),
                       of_frames("http2.priority", field::priority),
                       of_frames("http2.window", field::window),
                       {"http2.size_update", field::table_size, number},
                       {"http2.header_name", field::header_name, repeating_buffer},
                       {"pdu", field::frame, frame},
                       {"hdr", field::frame_header, frame},
                       {"data", field::frame_data, frame}},
          .events =
              "invalid_client_magic invalid_header invalid_frame_length header_integer_overflow too_many_streams "
              "authority_host_mismatch userinfo_in_uri data_stream_zero invalid_frame_data long_frame_data "
              "stream_id_reuse continuation_without_headers invalid_range too_many_headers header_table_overflow",
          .put_members = put_members,
          .deserves_record = says_anything};
}

}  // namespace baleen::http2
