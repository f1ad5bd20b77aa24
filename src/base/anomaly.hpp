#pragma once

#include <array>
#include <string_view>

#include "base/cursor.hpp"
#include "base/words.hpp"

// What can be wrong with traffic, by the names that rules know: of headers, of TCP's course, of which protocol a
// flow has, and of messages. Those of each protocol are in the order that milestone_of goes by.
// clang-format off
#define BALEEN_ANOMALIES(X) \
  X(ethernet_pkt_too_small, "ethernet.pkt_too_small") \
  X(ethernet_unknown_ethertype, "ethernet.unknown_ethertype") \
  X(sll_pkt_too_small, "sll.pkt_too_small") \
  X(ltnull_pkt_too_small, "ltnull.pkt_too_small") \
  X(chdlc_pkt_too_small, "chdlc.pkt_too_small") \
  X(ltnull_unsupported_type, "ltnull.unsupported_type") \
  X(ipraw_invalid_ip_version, "ipraw.invalid_ip_version") \
  X(too_many_layers, "too_many_layers") \
  X(dce_pkt_too_small, "dce.pkt_too_small") \
  X(vlan_header_too_small, "vlan.header_too_small") \
  X(vlan_unknown_type, "vlan.unknown_type") \
  X(vlan_too_many_layers, "vlan.too_many_layers") \
  X(vntag_header_too_small, "vntag.header_too_small") \
  X(vntag_unknown_type, "vntag.unknown_type") \
  X(ieee8021ah_header_too_small, "ieee8021ah.header_too_small") \
  X(mpls_header_too_small, "mpls.header_too_small") \
  X(mpls_pkt_too_small, "mpls.pkt_too_small") \
  X(mpls_bad_label_router_alert, "mpls.bad_label_router_alert") \
  X(mpls_bad_label_implicit_null, "mpls.bad_label_implicit_null") \
  X(mpls_bad_label_reserved, "mpls.bad_label_reserved") \
  X(mpls_unknown_payload_type, "mpls.unknown_payload_type") \
  X(pppoe_pkt_too_small, "pppoe.pkt_too_small") \
  X(pppoe_wrong_code, "pppoe.wrong_code") \
  X(pppoe_malformed_tags, "pppoe.malformed_tags") \
  X(ppp_pkt_too_small, "ppp.pkt_too_small") \
  X(ppp_vju_pkt_too_small, "ppp.vju_pkt_too_small") \
  X(ppp_ip4_pkt_too_small, "ppp.ip4_pkt_too_small") \
  X(ppp_ip6_pkt_too_small, "ppp.ip6_pkt_too_small") \
  X(ppp_wrong_type, "ppp.wrong_type") \
  X(ppp_unsup_proto, "ppp.unsup_proto") \
  X(ipv4_pkt_too_small, "ipv4.pkt_too_small") \
  X(ipv4_wrong_ip_version, "ipv4.wrong_ip_version") \
  X(ipv4_hlen_too_small, "ipv4.hlen_too_small") \
  X(ipv4_iplen_smaller_than_hlen, "ipv4.iplen_smaller_than_hlen") \
  X(ipv4_trunc_pkt, "ipv4.trunc_pkt") \
  X(ipv4_opt_invalid, "ipv4.opt_invalid") \
  X(ipv4_opt_invalid_len, "ipv4.opt_invalid_len") \
  X(ipv4_opt_malformed, "ipv4.opt_malformed") \
  X(ipv4_opt_pad_required, "ipv4.opt_pad_required") \
  X(ipv4_opt_eol_required, "ipv4.opt_eol_required") \
  X(ipv4_opt_duplicate, "ipv4.opt_duplicate") \
  X(ipv4_icmpv6, "ipv4.icmpv6") \
  X(ipv4_frag_pkt_too_large, "ipv4.frag_pkt_too_large") \
  X(ipv4_frag_overlap, "ipv4.frag_overlap") \
  X(ipv6_pkt_too_small, "ipv6.pkt_too_small") \
  X(ipv6_wrong_ip_version, "ipv6.wrong_ip_version") \
  X(ipv6_trunc_pkt, "ipv6.trunc_pkt") \
  X(ipv6_trunc_exthdr, "ipv6.trunc_exthdr") \
  X(ipv6_exthdr_dupl_fh, "ipv6.exthdr_dupl_fh") \
  X(ipv6_exthdr_useless_fh, "ipv6.exthdr_useless_fh") \
  X(ipv6_exthdr_dupl_rh, "ipv6.exthdr_dupl_rh") \
  X(ipv6_exthdr_dupl_hh, "ipv6.exthdr_dupl_hh") \
  X(ipv6_exthdr_dupl_dh, "ipv6.exthdr_dupl_dh") \
  X(ipv6_exthdr_dupl_ah, "ipv6.exthdr_dupl_ah") \
  X(ipv6_exthdr_invalid_optlen, "ipv6.exthdr_invalid_optlen") \
  X(ipv6_exthdr_ah_res_not_null, "ipv6.exthdr_ah_res_not_null") \
  X(ipv6_hopopts_unknown_opt, "ipv6.hopopts_unknown_opt") \
  X(ipv6_hopopts_only_padding, "ipv6.hopopts_only_padding") \
  X(ipv6_dstopts_unknown_opt, "ipv6.dstopts_unknown_opt") \
  X(ipv6_dstopts_only_padding, "ipv6.dstopts_only_padding") \
  X(ipv6_rh_type_0, "ipv6.rh_type_0") \
  X(ipv6_zero_len_padn, "ipv6.zero_len_padn") \
  X(ipv6_fh_non_zero_reserved_field, "ipv6.fh_non_zero_reserved_field") \
  X(ipv6_data_after_none_header, "ipv6.data_after_none_header") \
  X(ipv6_unknown_next_header, "ipv6.unknown_next_header") \
  X(ipv6_icmpv4, "ipv6.icmpv4") \
  X(ipv6_frag_pkt_too_large, "ipv6.frag_pkt_too_large") \
  X(ipv6_frag_overlap, "ipv6.frag_overlap") \
  X(ipv6_frag_invalid_length, "ipv6.frag_invalid_length") \
  X(ipv6_ipv4_in_ipv6_too_small, "ipv6.ipv4_in_ipv6_too_small") \
  X(ipv6_ipv4_in_ipv6_wrong_version, "ipv6.ipv4_in_ipv6_wrong_version") \
  X(ipv6_ipv6_in_ipv6_too_small, "ipv6.ipv6_in_ipv6_too_small") \
  X(ipv6_ipv6_in_ipv6_wrong_version, "ipv6.ipv6_in_ipv6_wrong_version") \
  X(icmpv4_pkt_too_small, "icmpv4.pkt_too_small") \
  X(icmpv4_unknown_type, "icmpv4.unknown_type") \
  X(icmpv4_unknown_code, "icmpv4.unknown_code") \
  X(icmpv4_ipv4_trunc_pkt, "icmpv4.ipv4_trunc_pkt") \
  X(icmpv4_ipv4_unknown_ver, "icmpv4.ipv4_unknown_ver") \
  X(icmpv4_ipv4_emb_addr_mismatch, "icmpv4.ipv4_emb_addr_mismatch") \
  X(icmpv6_pkt_too_small, "icmpv6.pkt_too_small") \
  X(icmpv6_unknown_type, "icmpv6.unknown_type") \
  X(icmpv6_unknown_code, "icmpv6.unknown_code") \
  X(icmpv6_ipv6_trunc_pkt, "icmpv6.ipv6_trunc_pkt") \
  X(icmpv6_ipv6_unknown_version, "icmpv6.ipv6_unknown_version") \
  X(icmpv6_mld_message_with_invalid_hl, "icmpv6.mld_message_with_invalid_hl") \
  X(icmpv6_unassigned_type, "icmpv6.unassigned_type") \
  X(icmpv6_experimentation_type, "icmpv6.experimentation_type") \
  X(tcp_pkt_too_small, "tcp.pkt_too_small") \
  X(tcp_hlen_too_small, "tcp.hlen_too_small") \
  X(tcp_invalid_optlen, "tcp.invalid_optlen") \
  X(tcp_opt_invalid_len, "tcp.opt_invalid_len") \
  X(tcp_opt_duplicate, "tcp.opt_duplicate") \
  X(tcp_opt_wscale_over_max, "tcp.opt_wscale_over_max") \
  X(udp_pkt_too_small, "udp.pkt_too_small") \
  X(udp_hlen_too_small, "udp.hlen_too_small") \
  X(udp_len_invalid, "udp.len_invalid") \
  X(sctp_pkt_too_small, "sctp.pkt_too_small") \
  X(esp_pkt_too_small, "esp.pkt_too_small") \
  X(gre_pkt_too_small, "gre.pkt_too_small") \
  X(gre_wrong_version, "gre.wrong_version") \
  X(gre_version0_recur, "gre.version0_recur") \
  X(gre_version0_flags, "gre.version0_flags") \
  X(gre_version0_hdr_too_big, "gre.version0_hdr_too_big") \
  X(gre_version0_malformed_sre_hdr, "gre.version0_malformed_sre_hdr") \
  X(gre_version1_chksum, "gre.version1_chksum") \
  X(gre_version1_route, "gre.version1_route") \
  X(gre_version1_ssr, "gre.version1_ssr") \
  X(gre_version1_recur, "gre.version1_recur") \
  X(gre_version1_flags, "gre.version1_flags") \
  X(gre_version1_no_key, "gre.version1_no_key") \
  X(gre_version1_wrong_protocol, "gre.version1_wrong_protocol") \
  X(gre_version1_hdr_too_big, "gre.version1_hdr_too_big") \
  X(fin_but_no_session, "stream.fin_but_no_session") \
  X(rst_but_no_session, "stream.rst_but_no_session") \
  X(fin_syn, "stream.fin_syn") \
  X(pkt_broken_ack, "stream.pkt_broken_ack") \
  X(pkt_invalid_ack, "stream.pkt_invalid_ack") \
  X(pkt_invalid_timestamp, "stream.pkt_invalid_timestamp") \
  X(pkt_bad_window_update, "stream.pkt_bad_window_update") \
  X(pkt_retransmission, "stream.pkt_retransmission") \
  X(pkt_spurious_retransmission, "stream.pkt_spurious_retransmission") \
  X(rst_invalid_ack, "stream.rst_invalid_ack") \
  X(rst_with_data, "stream.rst_with_data") \
  X(suspected_rst_inject, "stream.suspected_rst_inject") \
  X(est_invalid_ack, "stream.est_invalid_ack") \
  X(est_ack_zwp_data, "stream.est_ack_zwp_data") \
  X(est_pkt_before_last_ack, "stream.est_pkt_before_last_ack") \
  X(est_packet_out_of_window, "stream.est_packet_out_of_window") \
  X(est_syn_resend, "stream.est_syn_resend") \
  X(est_syn_resend_diff_seq, "stream.est_syn_resend_diff_seq") \
  X(est_syn_toclient, "stream.est_syn_toclient") \
  X(est_synack_toserver, "stream.est_synack_toserver") \
  X(est_synack_resend, "stream.est_synack_resend") \
  X(est_synack_resend_with_diff_ack, "stream.est_synack_resend_with_diff_ack") \
  X(est_synack_resend_with_diff_seq, "stream.est_synack_resend_with_diff_seq") \
  X(handshake_synack_in_wrong_direction, "stream.3whs_synack_in_wrong_direction") \
  X(handshake_synack_with_wrong_ack, "stream.3whs_synack_with_wrong_ack") \
  X(handshake_synack_tfo_data_ignored, "stream.3whs_synack_tfo_data_ignored") \
  X(handshake_synack_toserver_on_syn_recv, "stream.3whs_synack_toserver_on_syn_recv") \
  X(handshake_synack_resend_with_diff_ack, "stream.3whs_synack_resend_with_diff_ack") \
  X(handshake_syn_toclient_on_syn_recv, "stream.3whs_syn_toclient_on_syn_recv") \
  X(handshake_syn_resend_diff_seq_on_syn_recv, "stream.3whs_syn_resend_diff_seq_on_syn_recv") \
  X(handshake_syn_flood, "stream.3whs_syn_flood") \
  X(handshake_synack_flood, "stream.3whs_synack_flood") \
  X(handshake_ack_in_wrong_dir, "stream.3whs_ack_in_wrong_dir") \
  X(handshake_ack_data_inject, "stream.3whs_ack_data_inject") \
  X(handshake_async_wrong_seq, "stream.3whs_async_wrong_seq") \
  X(handshake_right_seq_wrong_ack_evasion, "stream.3whs_right_seq_wrong_ack_evasion") \
  X(handshake_wrong_seq_wrong_ack, "stream.3whs_wrong_seq_wrong_ack") \
  X(split_handshake_synack_with_wrong_ack, "stream.4whs_synack_with_wrong_ack") \
  X(split_handshake_synack_with_wrong_syn, "stream.4whs_synack_with_wrong_syn") \
  X(split_handshake_wrong_seq, "stream.4whs_wrong_seq") \
  X(split_handshake_invalid_ack, "stream.4whs_invalid_ack") \
  X(fin_invalid_ack, "stream.fin_invalid_ack") \
  X(fin_out_of_window, "stream.fin_out_of_window") \
  X(shutdown_syn_resend, "stream.shutdown_syn_resend") \
  X(closewait_ack_out_of_window, "stream.closewait_ack_out_of_window") \
  X(closewait_fin_out_of_window, "stream.closewait_fin_out_of_window") \
  X(closewait_invalid_ack, "stream.closewait_invalid_ack") \
  X(closewait_pkt_before_last_ack, "stream.closewait_pkt_before_last_ack") \
  X(lastack_ack_wrong_seq, "stream.lastack_ack_wrong_seq") \
  X(lastack_invalid_ack, "stream.lastack_invalid_ack") \
  X(fin1_ack_wrong_seq, "stream.fin1_ack_wrong_seq") \
  X(fin1_fin_wrong_seq, "stream.fin1_fin_wrong_seq") \
  X(fin1_invalid_ack, "stream.fin1_invalid_ack") \
  X(fin2_ack_wrong_seq, "stream.fin2_ack_wrong_seq") \
  X(fin2_fin_wrong_seq, "stream.fin2_fin_wrong_seq") \
  X(fin2_invalid_ack, "stream.fin2_invalid_ack") \
  X(timewait_ack_wrong_seq, "stream.timewait_ack_wrong_seq") \
  X(timewait_invalid_ack, "stream.timewait_invalid_ack") \
  X(reassembly_overlap_different_data, "stream.reassembly_overlap_different_data") \
  X(reassembly_seq_gap, "stream.reassembly_seq_gap") \
  X(reassembly_depth_reached, "stream.reassembly_depth_reached") \
  X(applayer_mismatch_protocol_both_directions, "applayer_mismatch_protocol_both_directions") \
  X(applayer_wrong_direction_first_data, "applayer_wrong_direction_first_data") \
  X(applayer_detect_protocol_only_one_direction, "applayer_detect_protocol_only_one_direction") \
  X(applayer_proto_detection_skipped, "applayer_proto_detection_skipped") \
  X(applayer_no_tls_after_starttls, "applayer_no_tls_after_starttls") \
  X(applayer_unexpected_protocol, "applayer_unexpected_protocol") \
  X(http_request_line_leading_whitespace, "http.request_line_leading_whitespace") \
  X(http_method_delim_non_compliant, "http.method_delim_non_compliant") \
  X(http_uri_delim_non_compliant, "http.uri_delim_non_compliant") \
  X(http_request_line_missing_protocol, "http.request_line_missing_protocol") \
  X(http_response_invalid_protocol, "http.response_invalid_protocol") \
  X(http_response_invalid_status, "http.response_invalid_status") \
  X(http_request_field_missing_colon, "http.request_field_missing_colon") \
  X(http_response_field_missing_colon, "http.response_field_missing_colon") \
  X(http_invalid_request_field_folding, "http.invalid_request_field_folding") \
  X(http_invalid_response_field_folding, "http.invalid_response_field_folding") \
  X(http_request_field_too_long, "http.request_field_too_long") \
  X(http_response_field_too_long, "http.response_field_too_long") \
  X(http_request_too_many_headers, "http.request_too_many_headers") \
  X(http_response_too_many_headers, "http.response_too_many_headers") \
  X(http_duplicate_content_length_field_in_request, "http.duplicate_content_length_field_in_request") \
  X(http_duplicate_content_length_field_in_response, "http.duplicate_content_length_field_in_response") \
  X(http_invalid_content_length_field_in_request, "http.invalid_content_length_field_in_request") \
  X(http_invalid_content_length_field_in_response, "http.invalid_content_length_field_in_response") \
  X(http_invalid_transfer_encoding_value_in_request, "http.invalid_transfer_encoding_value_in_request") \
  X(http_response_chunked_old_proto, "http.response_chunked_old_proto") \
  X(http_missing_host_header, "http.missing_host_header") \
  X(http_host_header_ambiguous, "http.host_header_ambiguous") \
  X(http_request_header_host_invalid, "http.request_header_host_invalid") \
  X(http_request_uri_host_invalid, "http.request_uri_host_invalid") \
  X(http_request_auth_unrecognized, "http.request_auth_unrecognized") \
  X(http_too_many_encoding_layers, "http.too_many_encoding_layers") \
  X(http_response_multipart_byteranges, "http.response_multipart_byteranges") \
  X(http_abnormal_ce_header, "http.abnormal_ce_header") \
  X(http_response_abnormal_transfer_encoding, "http.response_abnormal_transfer_encoding") \
  X(http_range_invalid, "http.range_invalid") \
  X(http_unable_to_match_response_to_request, "http.unable_to_match_response_to_request") \
  X(http_100_continue_already_seen, "http.100_continue_already_seen") \
  X(http_double_encoded_uri, "http.double_encoded_uri") \
  X(http_request_header_invalid, "http.request_header_invalid") \
  X(http_request_header_repetition, "http.request_header_repetition") \
  X(http_response_header_repetition, "http.response_header_repetition") \
  X(http_request_body_unexpected, "http.request_body_unexpected") \
  X(http_gzip_decompression_failed, "http.gzip_decompression_failed") \
  X(http_invalid_request_chunk_len, "http.invalid_request_chunk_len") \
  X(http_invalid_response_chunk_len, "http.invalid_response_chunk_len") \
  X(http_request_chunk_extension, "http.request_chunk_extension") \
  X(http_response_chunk_extension, "http.response_chunk_extension") \
  X(http_multipart_no_filedata, "http.multipart_no_filedata") \
  X(http_multipart_invalid_header, "http.multipart_invalid_header") \
  X(http_file_name_too_long, "http.file_name_too_long") \
  X(http2_failed_decompression, "http2.failed_decompression") \
  X(dns_malformed_data, "dns.malformed_data") \
  X(dns_not_request, "dns.not_request") \
  X(dns_not_response, "dns.not_response") \
  X(dns_z_flag_set, "dns.z_flag_set") \
  X(dns_invalid_opcode, "dns.invalid_opcode") \
  X(dns_name_too_long, "dns.name_too_long") \
  X(dns_too_many_labels, "dns.too_many_labels") \
  X(dns_infinite_loop, "dns.infinite_loop") \
  X(dns_invalid_authorities, "dns.invalid_authorities") \
  X(dns_invalid_additionals, "dns.invalid_additionals") \
  X(tls_multiple_sni_extensions, "tls.multiple_sni_extensions") \
  X(tls_invalid_sni_type, "tls.invalid_sni_type") \
  X(tls_invalid_sni_length, "tls.invalid_sni_length") \
  X(tls_handshake_invalid_length, "tls.handshake_invalid_length") \
  X(tls_invalid_handshake_message, "tls.invalid_handshake_message") \
  X(tls_invalid_certificate, "tls.invalid_certificate") \
  X(tls_certificate_invalid_length, "tls.certificate_invalid_length") \
  X(tls_certificate_invalid_der, "tls.certificate_invalid_der") \
  X(tls_certificate_invalid_version, "tls.certificate_invalid_version") \
  X(tls_certificate_invalid_serial, "tls.certificate_invalid_serial") \
  X(tls_certificate_invalid_date, "tls.certificate_invalid_date") \
  X(tls_certificate_invalid_extensions, "tls.certificate_invalid_extensions") \
  X(tls_too_many_subject_alternative_names, "tls.too_many_subject_alternative_names") \
  X(tls_invalid_record_version, "tls.invalid_record_version") \
  X(tls_invalid_record_type, "tls.invalid_record_type") \
  X(tls_invalid_ssl_record, "tls.invalid_ssl_record") \
  X(tls_heartbeat_message, "tls.heartbeat_message") \
  X(tls_invalid_heartbeat_message, "tls.invalid_heartbeat_message") \
  X(tls_overflow_heartbeat_message, "tls.overflow_heartbeat_message") \
  X(tls_dataleak_heartbeat_mismatch, "tls.dataleak_heartbeat_mismatch") \
  X(tls_invalid_alert_message, "tls.invalid_alert_message") \
  X(tls_invalid_sslv2_header, "tls.invalid_sslv2_header") \
  X(tls_error_message_encountered, "tls.error_message_encountered")
// clang-format on

namespace baleen {

#define BALEEN_ANOMALY_ID(id, name) id,
enum class Anomaly : u16 { none, BALEEN_ANOMALIES(BALEEN_ANOMALY_ID) count };
#undef BALEEN_ANOMALY_ID

constexpr Anomaly first_of_streams = Anomaly::fin_but_no_session;
constexpr Anomaly first_of_recognition = Anomaly::applayer_mismatch_protocol_both_directions;
constexpr Anomaly first_of_messages = Anomaly::http_request_line_leading_whitespace;

// Each dialogue numbers its own events after these.
constexpr u32 most_own_anomalies = 32;
BALEEN_HD constexpr Anomaly own_anomaly(u32 number) {
  return static_cast<Anomaly>(static_cast<u32>(Anomaly::count) + number);
}

// Rules see the anomalies of a packet, and those of a message, as a buffer with this byte for each.
BALEEN_HD constexpr u8 code_of(Anomaly anomaly) { return static_cast<u8>(anomaly); }
static_assert(static_cast<u32>(first_of_messages) <= 256);
static_assert(static_cast<u32>(own_anomaly(most_own_anomalies)) - static_cast<u32>(first_of_messages) <= 256);

BALEEN_HD constexpr Anomaly message_anomaly_with(u8 code) {
  return static_cast<Anomaly>(static_cast<u32>(first_of_messages) + static_cast<u8>(code - code_of(first_of_messages)));
}

inline std::string_view name_of(Anomaly anomaly) {
#define BALEEN_ANOMALY_NAME(id, name) std::string_view{name},
  static constexpr std::array<std::string_view, static_cast<size_t>(Anomaly::count)> names{
      std::string_view{}, BALEEN_ANOMALIES(BALEEN_ANOMALY_NAME)};
#undef BALEEN_ANOMALY_NAME
  return names.at(static_cast<size_t>(anomaly));
}

// Those of one packet or message.
class Anomalies {
 public:
  // True if it holds, so that a check can end the search.
  BALEEN_HD bool note(Anomaly anomaly, bool holds = true) {
    if (!holds || anomaly == Anomaly::none) return false;
    u32& word = words_[static_cast<u32>(anomaly) / 32];
    const u32 bit = 1U << static_cast<u32>(anomaly) % 32;
    size_ += (word & bit) == 0 ? 1 : 0;
    word |= bit;
    return true;
  }

  BALEEN_HD u32 size() const { return size_; }

  template <class Visit>
  BALEEN_HD void for_each(const Visit& visit) const {
    for (u32 i = 0, left = size_; left > 0; ++i) {
      for (u32 word = words_[i]; word != 0; word &= word - 1, --left)
        visit(static_cast<Anomaly>(32 * i + lowest_bit(word)));
    }
  }

 private:
  u32 words_[static_cast<u32>(own_anomaly(most_own_anomalies)) / 32 + 1] = {};
  u32 size_ = 0;
};

}  // namespace baleen
