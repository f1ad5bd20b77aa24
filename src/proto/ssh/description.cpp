#include "proto/description.hpp"

#include "proto/ssh/fields.hpp"

namespace baleen::ssh {
namespace {

void put_side(const Logging& log, std::string_view key, u8 side) {
  if (!log.notes.has(field::version, side)) return;
  log.out.key(key).open_object();
  log.put_text("proto_version", field::version, side);
  log.put_text("software_version", field::software, side);
  if (log.notes.has(field::hassh, side)) {
    log.out.key("hassh").open_object();
    log.put_text("hash", field::hassh, side);
    log.put_text("string", field::hassh_string, side);
    log.out.close_object();
  }
  log.out.close_object();
}

bool has_banner(const Logging& log) { return log.notes.has(field::version); }

void put_members(const Logging& log) {
  if (!has_banner(log)) return;
  log.out.key("ssh").open_object();
  put_side(log, "client", direction::to_server);
  put_side(log, "server", direction::to_client);
  log.out.close_object();
}

}  // namespace

Description description() {
  using enum DialogueKeyword::Kind;
  using enum DialogueOption::Kind;
  return {.name = "ssh",
          .section = "ssh",
          .record_type = "ssh",
          .options = {{"hassh", flag_or_auto, 2}, {"encryption-handling", encryption, 0}},
          .keywords = {{"ssh.proto ssh_proto", field::version, buffer, direction::both, milestone::opening},
                       {"ssh.software ssh_software", field::software, buffer, direction::both, milestone::opening},
                       {"ssh.hassh ssh-hassh", field::hassh, buffer, direction::to_server},
                       {"ssh.hassh.server ssh-hassh-server", field::hassh, buffer, direction::to_client},
                       {"ssh.hassh.string ssh-hassh-string", field::hassh_string, buffer, direction::to_server},
                       {"ssh.hassh.server.string ssh-hassh-server-string", field::hassh_string, buffer,
                        direction::to_client},
                       {"record.pdu", field::record, frame},
                       {"record.hdr", field::record_header, frame},
                       {"record.data", field::record_data, frame}},
          .events = "invalid_banner long_banner invalid_record long_kex_record",
          .put_members = put_members,
          .deserves_record = has_banner};
}

}  // namespace baleen::ssh
