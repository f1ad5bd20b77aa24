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

}  // namespace baleen
