#include "proto/smb/fields.hpp"
#include "proto/smb/log.hpp"

namespace baleen::smb {

Description description() {
  using enum DialogueKeyword::Kind;
  static constexpr NamedNumber versions[] = {{1, "1"}, {2, "2"}};
  constexpr u8 to_server = direction::to_server;
  const auto after = [](Field first, u32 count) { return static_cast<Field>(static_cast<u32>(first) + count); };
  return {.name = "smb",
          .section = "smb",
          .record_type = "smb",
          .ports = {139, 445},
          .options = {{"max-tx", DialogueOption::Kind::size, kib},
                      {"max-read-size", DialogueOption::Kind::size, 16 * mib},
                      {"max-write-size", DialogueOption::Kind::size, 16 * mib}},
          .keywords = {{"smb.version", field::version, name, direction::both, milestone::opening, versions},
                       {"smb.share smb_share", field::share, buffer, to_server},
                       {"smb.named_pipe smb_named_pipe", field::named_pipe, buffer, to_server, milestone::complete},
                       {"smb.ntlmssp_user", field::user, buffer, to_server},
                       {"smb.ntlmssp_domain", field::domain, buffer, to_server},
                       {"nbss.pdu", field::nbss_record, frame},
                       {"nbss.hdr", field::nbss_header, frame},
                       {"nbss.data", field::nbss_data, frame},
                       {"smb1.pdu", field::smb1_frames, frame},
                       {"smb1.hdr", after(field::smb1_frames, 1), frame},
                       {"smb1.data", after(field::smb1_frames, 2), frame},
                       {"smb2.pdu", field::smb2_frames, frame},
                       {"smb2.hdr", after(field::smb2_frames, 1), frame},
                       {"smb2.data", after(field::smb2_frames, 2), frame}},
          .events =
              "malformed_data request_to_client response_to_server file_overlap too_many_transactions "
              "malformed_ntlmssp_request negotiate_malformed_dialects read_request_too_large read_response_too_large "
              "write_request_too_large negotiate_max_read_size_too_large negotiate_max_write_size_too_large",
          .log_choices = {{"types", transaction_types()}},
          .put_members = put_members,
          .deserves_record = is_of_listed_type};
}

}  // namespace baleen::smb
