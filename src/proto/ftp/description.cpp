#include "proto/description.hpp"

#include "proto/ftp/fields.hpp"

namespace baleen::ftp {
namespace {

constexpr NamedNumber modes[] = {{0, "passive"}, {1, "active"}};
constexpr NamedNumber truths[] = {{0, "no"},  {0, "off"}, {0, "false"}, {0, "0"},
                                  {1, "yes"}, {1, "on"},  {1, "true"},  {1, "1"}};
constexpr NamedNumber transfers[] = {{0, "RETR"}, {1, "STOR"}, {2, "APPE"}, {3, "STOU"},
                                     {4, "NLST"}, {5, "LIST"}, {6, "MLSD"}};

void put_exchange(const Logging& log) {
  const Notes notes = log.notes;
  log.out.key("ftp").open_object();
  log.put_text("command", field::command);
  log.put_text("command_data", field::argument);
  if (notes.has(field::argument)) log.out.key("command_truncated").truth(notes.has(field::command_is_cut));
  log.put_texts("completion_code", field::reply_code);
  log.put_texts("reply", field::reply);
  log.put_number("dynamic_port", field::data_port);
  if (notes.has(field::is_active)) put_name(log.out.key("mode"), modes, notes.number(field::is_active));
  put_name(log.out.key("reply_received"), truths, notes.number(field::was_answered));
  log.out.key("reply_truncated").truth(notes.has(field::reply_is_cut));
  log.out.close_object();
}

void put_transfer(const Logging& log) {
  log.put_number("parent_id", field::parent_flow);
  log.out.key("ftp_data").open_object();
  log.put_text("filename", Field::file_name);
  put_name(log.out.key("command"), transfers, log.notes.number(field::transfer));
  log.out.close_object();
}

}  // namespace

Description description() {
  using enum DialogueKeyword::Kind;
  using direction::both, direction::to_client, direction::to_server;
  return {.name = "ftp",
          .section = "ftp",
          .record_type = "ftp",
          .ports = {21},
          .options = {{"max-line-length", DialogueOption::Kind::size, 4 * kib},
                      {"max-tx", DialogueOption::Kind::size, kib}},
          .keywords = {{"ftp.command", field::command, buffer, to_server, milestone::opening},
                       {"ftp.command_data", field::argument, buffer, to_server, milestone::opening},
                       {"ftp.reply", field::reply, repeating_buffer, to_client},
                       {"ftp.completion_code", field::reply_code, repeating_buffer, to_client},
                       {"ftp.dynamic_port", field::data_port, number},
                       {"ftp.mode", field::is_active, name, both, milestone::head, modes},
                       {"ftp.reply_received", field::was_answered, name, to_client, milestone::head, truths}},
          .events =
              "request_command_too_long response_command_too_long too_many_transactions file_before_port "
              "file_without_name too_many_preliminary_responses",
          .put_members = put_exchange};
}

}  // namespace baleen::ftp

namespace baleen::ftp_data {

Description description() {
  return {.name = "ftp-data",
          .section = "ftp",
          .record_type = "ftp_data",
          .keywords = {{"ftpdata_command", ftp::field::transfer, DialogueKeyword::Kind::name, direction::both,
                        milestone::head, ftp::transfers}},
          .put_members = ftp::put_transfer};
}

}  // namespace baleen::ftp_data
