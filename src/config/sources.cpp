#include "config/sources.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/yaml.hpp"

namespace baleen::config {
namespace {

// The values of a stock installation, where they differ from what Suricata assumes for an absent key.
// The outputs keep their stock positions, which people use with --set.
constexpr const char* stock_yaml = R"(
vars:
  address-groups:
    HOME_NET: "[192.168.0.0/16,10.0.0.0/8,172.16.0.0/12]"
    EXTERNAL_NET: "!$HOME_NET"
    AIM_SERVERS: $EXTERNAL_NET
    DC_SERVERS: $HOME_NET
    DNP3_CLIENT: $HOME_NET
    DNP3_SERVER: $HOME_NET
    DNS_SERVERS: $HOME_NET
    ENIP_CLIENT: $HOME_NET
    ENIP_SERVER: $HOME_NET
    HTTP_SERVERS: $HOME_NET
    MODBUS_CLIENT: $HOME_NET
    MODBUS_SERVER: $HOME_NET
    SMTP_SERVERS: $HOME_NET
    SQL_SERVERS: $HOME_NET
    TELNET_SERVERS: $HOME_NET
  port-groups:
    DNP3_PORTS: 20000
    FILE_DATA_PORTS: "[$HTTP_PORTS,110,143]"
    FTP_PORTS: 21
    GENEVE_PORTS: 6081
    HTTP_PORTS: 80
    MODBUS_PORTS: 502
    ORACLE_PORTS: 1521
    SHELLCODE_PORTS: "!80"
    SIP_PORTS: "[5060,5061]"
    SSH_PORTS: 22
    TEREDO_PORTS: 3544
    VXLAN_PORTS: 4789
outputs:
  - fast: {enabled: yes}
  - eve-log: {enabled: yes, types: [alert]}
app-layer.protocols.http.libhtp.default-config:
  request-body-limit: 100 KiB
  response-body-limit: 100 KiB
  response-body-minimal-inspect-size: 40 KiB
  response-body-inspect-window: 16 KiB
  http-body-inline: auto
flow-timeouts.tcp: {new: 60, established: 600, closed: 60}
stream.reassembly.depth: 1 MiB
)";

void fill_in(Node& root, const Node& stock) {
  if (root[stock.key].name.empty()) root.find_or_add(stock.key) = stock;
}

void fill_in_variables_and_outputs(Node& root, const Node& stock) {
  for (const Node& group : stock["vars"].children) {
    for (const Node& variable : group.children) fill_in(root, variable);
  }
  fill_in(root, stock["outputs"]);
}

// Suricata looks beside the main file; a path that is right only for the shell is accepted too.
std::filesystem::path locate(const std::filesystem::path& include, const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::exists(folder / include, ignored) ? folder / include : include;
}

void assign(Node& root, const std::string& assignment) {
  std::string_view value = assignment;
  const std::string_view key = trimmed(take_until(value, '='));
  if (key.empty() || assignment.find('=') == std::string::npos) {
    throw Error("--set takes KEY=VALUE, not '" + assignment + "'");
  }
  Node& node = root.find_or_add(key);
  node.origin = Node::command_line;
  node.value = trimmed(value);
}

}  // namespace

Node load(const Sources& sources, std::vector<std::filesystem::path>* files_read) {
  Node stock;
  merge_yaml_text(stock, stock_yaml, "built-in configuration");

  const std::filesystem::path folder = sources.file.parent_path();
  Node root = sources.file.empty() ? stock : Node{};
  const auto merge = [&](const std::filesystem::path& file) {
    const std::vector<std::filesystem::path> read = merge_yaml_file(root, file, folder);
    if (files_read != nullptr) files_read->insert(files_read->end(), read.begin(), read.end());
  };
  if (!sources.file.empty()) merge(sources.file);
  for (const auto& include : sources.includes) merge(locate(include, folder));
  fill_in_variables_and_outputs(root, stock);
  for (const std::string& assignment : sources.assignments) assign(root, assignment);
  return root;
}

}  // namespace baleen::config
