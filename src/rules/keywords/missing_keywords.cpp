#include "rules/keywords/missing_keywords.hpp"

#include <algorithm>

#include "rules/text.hpp"

namespace baleen {

const std::vector<MissingKeywords>& missing_keywords() {
  constexpr std::string_view of_other_protocols =
      "cip_service dhcp.leasetime dhcp.rebinding_time dhcp.renewal_time dnp3.data dnp3_func dnp3_ind dnp3_obj "
      "enip.capabilities enip.cip_attribute enip.cip_class enip.cip_extendedstatus enip.cip_instance "
      "enip.cip_status enip.device_type enip.identity_status enip.product_code enip.product_name "
      "enip.protocol_version enip.revision enip.serial enip.service_name enip.state enip.status enip.vendor_id "
      "enip_command ike.chosen_sa_attribute ike.exchtype ike.init_spi ike.key_exchange_payload "
      "ike.key_exchange_payload_length ike.nonce_payload ike.nonce_payload_length ike.resp_spi ike.vendor "
      "ldap.request.attribute_type ldap.request.dn ldap.request.operation ldap.responses.attribute_type "
      "ldap.responses.count ldap.responses.dn ldap.responses.message ldap.responses.operation "
      "ldap.responses.result_code mdns.additionals.rrname mdns.answers.rrname mdns.authorities.rrname "
      "mdns.queries.rrname mdns.response.rrname modbus mqtt.connack.session_present mqtt.connect.clientid "
      "mqtt.connect.flags mqtt.connect.password mqtt.connect.protocol_string mqtt.connect.username "
      "mqtt.connect.willmessage mqtt.connect.willtopic mqtt.flags mqtt.protocol_version mqtt.publish.message "
      "mqtt.publish.topic mqtt.qos mqtt.reason_code mqtt.subscribe.topic mqtt.type mqtt.unsubscribe.topic "
      "nfs.version nfs_procedure ntp.mode ntp.reference_id ntp.stratum ntp.version pgsql.query rfb.name "
      "rfb.secresult rfb.sectype sdp.attribute sdp.bandwidth sdp.connection_data sdp.email sdp.encryption_key "
      "sdp.media.connection_data sdp.media.encryption_key sdp.media.media sdp.media.media_info sdp.origin "
      "sdp.phone_number sdp.repeat_time sdp.session_info sdp.session_name sdp.time sdp.timezone sdp.uri "
      "sip.content_length sip.content_type sip.from sip.method sip.protocol sip.request_line sip.response_line "
      "sip.stat_code sip.stat_msg sip.to sip.uri sip.user_agent sip.via snmp.community snmp.pdu_type snmp.trap_type "
      "snmp.usm snmp.version websocket.flags websocket.mask websocket.opcode websocket.payload";
  static const std::vector<MissingKeywords> all{
      {"its protocol is not parsed", split(of_other_protocols, ' ')},
      {"Lua is out of scope", split("lua luajit luaxform", ' ')},
      {"it acts on live traffic", split("nfq_set_mark replace", ' ')},
      {"it is not built", split("app-layer-state config flow.elephant pktvar tcp.session template2 tls.store", ' ')},
  };
  return all;
}

std::string_view why_missing(std::string_view name) {
  const auto plain = [](char letter) { return letter == '.' ? '_' : letter; };
  const auto is_named = [&](std::string_view known) { return std::ranges::equal(known, name, {}, plain, plain); };
  for (const auto& [reason, names] : missing_keywords()) {
    if (std::ranges::any_of(names, is_named)) return reason;
  }
  return {};
}

const std::vector<std::string_view>& events_never_raised() {
  static const std::vector<std::string_view> names = split(
      "ipv4.opt_unknown ipv6.exthdr_dupl_eh gre.version1_malformed_sre_hdr erspan.header_too_small "
      "erspan.unsupported_version erspan.too_many_vlan_layers stream.closing_ack_wrong_seq stream.closing_invalid_ack "
      "stream.3whs_synack_resend_with_diff_seq http2.invalid_frame_header http2.extra_header_data stream.wrong_thread "
      "stream.reassembly_segment_before_base_seq stream.reassembly_urgent_oob_limit_reached "
      "stream.reassembly_urgent_oob_not_kept http.invalid_transfer_encoding_value_in_response "
      "http.invalid_server_port_in_request http.invalid_authority_port http.request_server_port_tcp_port_mismatch "
      "http.response_header_invalid http.multipart_generic_error http.request_line_incomplete "
      "http.request_line_invalid "
      "tls.invalid_tls_header tls.too_many_records_in_packet tls.certificate_invalid_algorithmidentifier "
      "tls.certificate_invalid_x509name tls.certificate_invalid_subject tls.certificate_invalid_issuer "
      "tls.certificate_invalid_validity smtp.max_command_line_len_exceeded smtp.max_reply_line_len_exceeded "
      "smtp.mime_parse_failed smtp.mime_malformed_msg",
      ' ');
  return names;
}

}  // namespace baleen
