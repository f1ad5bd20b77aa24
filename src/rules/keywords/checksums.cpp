#include "rules/keywords/keyword_table.hpp"

namespace baleen {

void add_checksum_keywords(KeywordTable& table) {
  const auto add = [&](std::string_view name, Layer layer, u8 ip_version) {
    table.add(name, [layer, ip_version](RuleDraft& draft, std::string_view value) {
      draft.step_tests.emplace_back(
          Checksum{layer, ip_version, choose<bool>(value, {{"valid", true}, {"invalid", false}})});
    });
  };
  add("ipv4-csum", Layer::ip, 4);
  add("tcpv4-csum", Layer::tcp, 4);
  add("tcpv6-csum", Layer::tcp, 6);
  add("udpv4-csum", Layer::udp, 4);
  add("udpv6-csum", Layer::udp, 6);
  add("icmpv4-csum", Layer::icmp, 4);
  add("icmpv6-csum", Layer::icmp, 6);
}

}  // namespace baleen
