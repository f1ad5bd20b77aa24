#include "rules/snort/vocabulary.hpp"

#include <algorithm>

#include "rules/text.hpp"

namespace baleen::snort {
namespace {

struct Family {
  enum Engines : u8 { snort2 = 1, snort3 = 2, snort = 3, suricata = 4, all = 7 };

  int known_to;
  Words keywords;
  std::string_view obstacle;
};

constexpr std::string_view not_parsed = "its protocol is not parsed";
constexpr std::string_view no_hashes = "contents are not compared by their hashes";

const Family* family_of(std::string_view name) {
  using enum Family::Engines;
  static const Family families[] = {
      {all,
       Words{"ack asn1 base64_data base64_decode byte_extract byte_jump byte_math byte_test classtype content "
             "detection_filter dsize file_data flags flow flowbits fragbits fragoffset gid http_client_body "
             "http_cookie http_header http_method http_raw_header http_raw_uri http_stat_code http_stat_msg http_uri "
             "icmp_id icmp_seq icode id ip_proto ipopts isdataat itype metadata msg pcre pkt_data priority "
             "reference replace rev rpc sameip seq sid ssl_state ssl_version stream_size tag tos ttl window"}},
      {snort2 | suricata,
       Words{"depth distance fast_pattern ftpbounce nocase offset rawbytes threshold uricontent urilen within"}},
      {snort3 | suricata, Words{"absent target"}},
      {snort, Words{"http_raw_cookie react session"}},
      {snort2, Words{"logto resp"}},
      {snort3, Words{"bufferlen enable http_raw_body http_raw_request http_raw_status http_version raw_data regex rem "
                     "service"}},
      {all, Words{"dce_iface dce_opnum dce_stub_data"}},
      {snort3, Words{"ber_data ber_skip"}},
      {all, Words{"dnp3_data dnp3_func dnp3_ind dnp3_obj"}, not_parsed},
      {snort,
       Words{"cvs gtp_info gtp_type gtp_version modbus_data modbus_func modbus_unit sip_body sip_header sip_method "
             "sip_stat_code"},
       not_parsed},
      {snort3,
       Words{"cip_attribute cip_class cip_conn_path_class cip_instance cip_req cip_rsp cip_service cip_status "
             "enip_command enip_req enip_rsp iec104_apci_type iec104_asdu_func mms_data mms_func "
             "s7commplus_content s7commplus_func s7commplus_opcode"},
       not_parsed},
      {snort, Words{"appid appids"}, "applications are not identified"},
      {snort, Words{"file_group file_meta file_type"}, "Snort's file types are not identified"},
      {snort, Words{"sd_pattern"}, "sensitive data is not counted"},
      {snort, Words{"stream_reassemble"}, "a rule cannot switch reassembly on or off"},
      {snort2, Words{"activated_by activates count"}, "rules cannot activate each other"},
      {snort2, Words{"hash length protected_content"}, no_hashes},
      {snort2, Words{"http_encode"}, "the encodings that a request used are not recorded"},
      {snort3, Words{"md5 sha256 sha512"}, no_hashes},
      {snort3, Words{"js_data vba_data"}, "scripts and macros are not extracted"},
      {snort3, Words{"so soid"}, "shared-object rules are compiled code for Snort"},
      {snort3,
       Words{"http_header_test http_max_header_line http_max_trailer_line http_num_cookies http_num_headers "
             "http_num_trailers http_param http_raw_trailer http_trailer http_trailer_test http_true_ip "
             "http_version_match http2_decoded_header http2_frame_header num_headers num_trailers"},
       "that part of a message is not extracted"},
  };
  const auto* found = std::ranges::find_if(families, [&](const Family& family) { return family.keywords.has(name); });
  return found == std::end(families) ? nullptr : found;
}

}  // namespace

Words::Words(std::string_view text) : sorted_{split(text, ' ')} { std::ranges::sort(sorted_); }

bool Words::has(std::string_view word) const { return std::ranges::binary_search(sorted_, word); }

bool is_keyword_of(Version version, std::string_view name) {
  const Family* family = family_of(name);
  return family != nullptr && (family->known_to & (version == Version::snort2 ? Family::snort2 : Family::snort3)) != 0;
}

bool is_foreign_to_suricata(std::string_view name) {
  const Family* family = family_of(name);
  return family != nullptr && (family->known_to & Family::suricata) == 0;
}

std::string_view obstacle_to(std::string_view name) {
  const Family* family = family_of(name);
  return family == nullptr ? "" : family->obstacle;
}

bool is_http_modifier(std::string_view name) {
  static const Words modifiers{
      "http_client_body http_cookie http_header http_method http_raw_cookie http_raw_header http_raw_uri "
      "http_stat_code http_stat_msg http_uri"};
  return modifiers.has(name);
}

bool is_buffer_test(std::string_view name) {
  static const Words tests{
      "absent asn1 base64_decode ber_data ber_skip bufferlen byte_extract byte_jump byte_math byte_test content "
      "isdataat pcre regex"};
  return tests.has(name);
}

bool is_service(std::string_view name) {
  static const Words services{
      "cip dcerpc dhcp dnp3 dns file ftp ftp-data gtp http http2 http3 iec104 imap irc kerberos ldap mms modbus mysql "
      "netbios-dgm netbios-ns netbios-ssn netflow nntp ntp pop3 rdp rtsp s7commplus sip smb smtp snmp ssdp ssh ssl "
      "sunrpc telnet tftp"};
  return services.has(name);
}

}  // namespace baleen::snort
