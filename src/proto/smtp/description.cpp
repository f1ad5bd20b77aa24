#include "proto/description.hpp"

#include <algorithm>

#include "base/digests.hpp"
#include "proto/http/syntax.hpp"
#include "proto/smtp/fields.hpp"

namespace baleen::smtp {
namespace {

// A header that a log can be asked for.
struct ExtraHeader {
  std::string_view name;
  bool is_extended = false;  // `extended: yes` asks for it too
  bool repeats = false;

  std::string key() const {
    std::string spelt{name};
    std::ranges::replace(spelt, '-', '_');
    return spelt;
  }
};

constexpr ExtraHeader extra_headers[] = {{"reply-to"},
                                         {"bcc", true},
                                         {"message-id", true},
                                         {"subject", true},
                                         {"x-mailer", true},
                                         {"user-agent", true},
                                         {"received", false, true},
                                         {"x-originating-ip"},
                                         {"in-reply-to"},
                                         {"references"},
                                         {"importance"},
                                         {"priority"},
                                         {"sensitivity"},
                                         {"organization"},
                                         {"content-md5"},
                                         {"date"}};

std::vector<std::string> custom_names() {
  std::vector<std::string> names;
  for (const ExtraHeader& extra : extra_headers) names.insert(names.end(), {std::string{extra.name}, extra.key()});
  return names;
}

std::vector<Bytes> values_of(const Logging& log, Field tag) {
  std::vector<Bytes> values;
  log.notes.for_each(tag, direction::both, [&](Bytes value) { values.push_back(value); });
  return values;
}

void put_list(JsonWriter& out, std::string_view key, const std::vector<Bytes>& values) {
  if (values.empty()) return;
  out.key(key).open_array();
  for (const Bytes value : values) out.text(value);
  out.close_array();
}

void put_first(const Logging& log, std::string_view key, Field tag) {
  if (const std::vector<Bytes> values = values_of(log, tag); !values.empty()) log.out.key(key).text(values.front());
}

// Commas part them, except within quotes.
void put_addresses(JsonWriter& out, std::string_view key, const std::vector<Bytes>& lists) {
  std::vector<Bytes> addresses;
  for (const Bytes list : lists) {
    bool is_quoted = false;
    for (u32 start = 0, at = 0; at <= list.size(); ++at) {
      if (at < list.size() && list[at] == '"') is_quoted = !is_quoted;
      if (at < list.size() && (is_quoted || list[at] != ',')) continue;
      if (const Bytes address = trim(list.first(at).from(start)); !address.empty()) addresses.push_back(address);
      start = at + 1;
    }
  }
  put_list(out, key, addresses);
}

void put_extra_headers(const Logging& log) {
  const bool is_extended = !log.options.contains("custom") && log.lists("extended", "yes");
  for (const ExtraHeader& extra : extra_headers) {
    const std::string key = extra.key();
    if (!log.lists("custom", extra.name) && !log.lists("custom", key) && !(is_extended && extra.is_extended)) continue;
    std::vector<Bytes> values;
    for (const Bytes line : values_of(log, field::header)) {
      if (const http::Header header = http::split_header(line); equal_nocase(header.name, bytes_of(extra.name)))
        values.push_back(header.value);
    }
    if (key == "bcc") {
      put_addresses(log.out, key, values);
    } else if (extra.repeats) {
      put_list(log.out, key, values);
    } else if (!values.empty()) {
      log.out.key(key).text(values.front());
    }
  }
}

void put_mail(const Logging& log) {
  JsonWriter& out = log.out;
  out.key("email").open_object();
  put_first(log, "from", field::from);
  put_addresses(out, "to", values_of(log, field::to));
  put_addresses(out, "cc", values_of(log, field::cc));
  out.key("status").word("PARSE_DONE");
  log.put_texts("attachment", field::attachment);
  std::vector<Bytes> urls = values_of(log, field::url);
  std::ranges::reverse(urls);  // as Suricata lists them
  put_list(out, "url", urls);
  put_extra_headers(log);
  if (log.lists("md5", "subject") && log.notes.has(field::subject))
    out.key("subject_md5").hex({md5(log.notes.last(field::subject)).data(), 16});
  if (log.lists("md5", "body") && log.notes.has(field::body_md5))
    out.key("body_md5").hex(log.notes.last(field::body_md5));
  out.close_object();
}

void put_members(const Logging& log) {
  if (log.place == Logging::Place::record) log.out.key("tx_id").number(log.transaction);
  log.out.key("smtp").open_object();
  put_first(log, "helo", field::helo);
  put_first(log, "mail_from", field::mail_from);
  log.put_texts("rcpt_to", field::recipient);
  log.out.close_object();
  if (log.notes.has(field::has_mail)) put_mail(log);
}

// A mail is seen again with each thing that is learned of it, and a rule alerts on it once.
DialogueKeyword of_mail(std::string_view spelling, Field field, bool repeats = false) {
  using enum DialogueKeyword::Kind;
  return {spelling, field, repeats ? repeating_buffer : buffer, direction::to_server, milestone::body};
}

}  // namespace

Description description() {
  using enum DialogueOption::Kind;
  constexpr auto frame = DialogueKeyword::Kind::frame;
  return {.name = "smtp",
          .section = "smtp",
          .record_type = "smtp",
          .ports = {25, 465, 587},
          .options = {{"mime.decode-mime", flag, 1},
                      {"mime.decode-base64", flag, 1},
                      {"mime.decode-quoted-printable", flag, 1},
                      {"mime.extract-urls", flag, 1},
                      {"mime.extract-urls-schemes", words, 0},
                      {"mime.log-url-scheme", flag, 0},
                      {"mime.body-md5", flag_or_auto, 0}},
          .keywords = {of_mail("smtp.helo", field::helo),
                       of_mail("smtp.mail_from", field::mail_from),
                       of_mail("smtp.rcpt_to", field::recipient, true),
                       of_mail("email.from", field::from),
                       of_mail("email.to", field::to),
                       of_mail("email.cc", field::cc),
                       of_mail("email.subject", field::subject),
                       of_mail("email.date", field::date),
                       of_mail("email.message_id", field::message_id),
                       of_mail("email.x_mailer", field::mailer),
                       of_mail("email.received", field::received, true),
                       of_mail("email.url", field::url, true),
                       {"command_line", field::command_line, frame},
                       {"response_line", field::response_line, frame},
                       {"data", field::data, frame}},
          .events =
              "invalid_reply unable_to_match_reply_with_request "
              "bdat_chunk_len_exceeded no_server_welcome_message tls_rejected "
              "data_command_rejected mime_long_header_value mime_long_boundary mime_long_filename "
              "duplicate_fields unparsable_content truncated_line invalid_pipelined_sequence invalid_bdat "
              "failed_protocol_change too_many_recipients max_rcpt_size_exceeded mime_long_header_name mime_long_line "
              "mime_long_enc_line mime_invalid_base64 mime_invalid_qp mime_max_headers mime_max_urls "
              "mime_max_boundaries mime_max_attachments",
          .log_choices = {{"custom", custom_names()}, {"md5", {"body", "subject"}}},
          .put_members = put_members};
}

}  // namespace baleen::smtp
