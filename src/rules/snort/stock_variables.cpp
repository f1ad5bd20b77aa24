#include "rules/snort/stock_variables.hpp"

#include <algorithm>

namespace baleen::snort {
namespace {

const Variables& stock_addresses() {
  static const Variables stock{{"AIM_SERVERS", "$EXTERNAL_NET"}, {"DNS_SERVERS", "$HOME_NET"},
                               {"FTP_SERVERS", "$HOME_NET"},     {"HTTP_SERVERS", "$HOME_NET"},
                               {"SIP_SERVERS", "$HOME_NET"},     {"SMTP_SERVERS", "$HOME_NET"},
                               {"SNMP_SERVERS", "$HOME_NET"},    {"SQL_SERVERS", "$HOME_NET"},
                               {"SSH_SERVERS", "$HOME_NET"},     {"TELNET_SERVERS", "$HOME_NET"}};
  return stock;
}

const Variables& stock_ports() {
  static const Variables stock{{"FILE_DATA_PORTS", "[$HTTP_PORTS,110,143]"},
                               {"FTP_PORTS", "[21,2100,3535]"},
                               {"GTP_PORTS", "[2123,2152,3386]"},
                               {"MAIL_PORTS", "[110,143]"},
                               {"ORACLE_PORTS", "1024:"},
                               {"SHELLCODE_PORTS", "!80"},
                               {"SIP_PORTS", "[5060,5061,5600]"},
                               {"SSH_PORTS", "22"}};
  return stock;
}

bool names_missing_one(std::string_view text, const Variables& stock, const Variables& configured) {
  return std::ranges::any_of(stock, [&](const auto& variable) {
    return !configured.contains(variable.first) && text.find('$' + variable.first) != std::string_view::npos;
  });
}

}  // namespace

Variables with_stock_addresses(Variables configured) {
  configured.insert(stock_addresses().begin(), stock_addresses().end());
  return configured;
}

Variables with_stock_ports(Variables configured) {
  configured.insert(stock_ports().begin(), stock_ports().end());
  return configured;
}

bool needs_stock_variable(std::string_view text, const RuleSettings& settings) {
  return names_missing_one(text, stock_addresses(), settings.address_groups) ||
         names_missing_one(text, stock_ports(), settings.port_groups);
}

}  // namespace baleen::snort
