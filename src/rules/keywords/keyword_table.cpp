#include "rules/keywords/keyword_table.hpp"

#include <algorithm>

namespace baleen {
namespace {

// Whether Suricata 8 has a keyword that begins with this word, which tells a missing feature from a typing mistake.
bool begins_suricata_keyword(std::string_view word) {
  static const std::vector<std::string_view> words = split(
      "app asn1 bypass cip config dce dcerpc decode dhcp dnp3 email engine enip file fileext filemagic filemd5 "
      "filename filesha1 filesha256 filesize filestore flowint flowvar frame ftp ftpbounce ftpdata hostbits http2 ike "
      "ikev2 ja4 krb5 ldap lua luaxform mdns modbus mqtt nfq nfs ntp pgsql pktvar quic replace requires rfb sdp sip "
      "smb smtp snmp ssh ssl stream tag websocket xbits",
      ' ');
  return std::ranges::find(words, word) != words.end();
}

bool is_suricata_keyword(std::string_view name) {
  static const std::vector<std::string_view> others = split(
      "dns.rrtype flow.elephant tcp.session tls.alpn tls.store tls_store tls_cert_expired tls_cert_notafter "
      "tls_cert_notbefore tls_cert_valid",
      ' ');
  return begins_suricata_keyword(name.substr(0, name.find_first_of("._-"))) ||
         std::ranges::find(others, name) != others.end();
}

bool comes_once(std::string_view name) {
  return name == "dsize" || name == "flow" || name == "msg" || name == "rev" || name == "sid";
}

}  // namespace

KeywordTable::KeywordTable() {
  for (const auto add_family :
       {add_base64_keywords, add_buffer_keywords, add_byte_value_keywords, add_checksum_keywords, add_content_keywords,
        add_description_keywords, add_entropy_keywords, add_event_keywords, add_flow_keywords, add_flowbits_keywords,
        add_length_keywords, add_lookup_keywords, add_packet_header_keywords, add_pcre_keywords,
        add_protocol_number_keywords, add_threshold_keywords, add_transform_keywords}) {
    add_family(*this);
  }
}

void KeywordTable::add(std::string_view name, Compile compile) { keywords_.emplace(name, std::move(compile)); }

void KeywordTable::add_flag(std::string_view name, std::function<void(RuleDraft&)> compile) {
  add(name, [compile = std::move(compile)](RuleDraft& draft, std::string_view value) {
    if (!value.empty()) refuse("it takes no value");
    compile(draft);
  });
}

void KeywordTable::compile(RuleDraft& draft, const std::string& name, std::string_view value) const {
  const auto keyword = keywords_.find(name);
  if (keyword == keywords_.end()) {
    if (is_suricata_keyword(name)) throw Unsupported(fmt::format("the keyword {} is not supported", name));
    refuse("'{}' is not a keyword", name);
  }
  try {
    if (comes_once(name) && draft.uses(name)) draft.forbid("a rule can have only one");
    draft.note_use(keyword->first);
    keyword->second(draft, value);
  } catch (const Unsupported& error) {
    throw Unsupported(fmt::format("{}: {}", name, error.what()));
  } catch (const Error& error) {
    refuse("{}: {}", name, error.what());
  }
}

}  // namespace baleen
