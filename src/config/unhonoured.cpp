#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "config/sections.hpp"
#include "config/survey.hpp"
#include "proto/description.hpp"

namespace baleen::config {
namespace {

using Names = std::vector<std::string>;

constexpr auto fixed_values = std::to_array<FixedSetting>({
    {"app-layer.protocols.http.libhtp.default-config.personality", "ids"},
    {"app-layer.protocols.http.libhtp.default-config.swf-decompression.enabled", "no"},
    {"app-layer.protocols.http.libhtp.default-config.lzma-enabled", "no"},
    {"app-layer.protocols.http.libhtp.default-config.uri-include-all", "no"},
    {"app-layer.protocols.http.libhtp.default-config.path-convert-backslash-separators", "yes"},
    {"app-layer.protocols.http.libhtp.default-config.path-convert-lowercase", "no"},
    {"app-layer.protocols.http.libhtp.default-config.path-separators-compress", "yes"},
    {"app-layer.protocols.http.libhtp.default-config.path-separators-decode", "yes"},
    {"app-layer.protocols.http.libhtp.default-config.path-u-encoding-decode", "yes"},
    {"app-layer.protocols.http.libhtp.default-config.query-plusspace-decode", "no"},
    {"app-layer.protocols.http.libhtp.server-config", ""},
    {"app-layer.protocols.dcerpc.max-stub-size", ""},
    {"app-layer.protocols.dcerpc.max-tx", ""},
    {"app-layer.protocols.smb.dcerpc.max-stub-size", ""},
    {"app-layer.protocols.smb.max-read-queue-cnt", ""},
    {"app-layer.protocols.smb.max-read-queue-size", ""},
    {"app-layer.protocols.smb.max-write-queue-cnt", ""},
    {"app-layer.protocols.smb.max-write-queue-size", ""},
    {"app-layer.protocols.smtp.raw-extraction", "no"},
    {"defrag.host-config", ""},
    {"detect.guess-applayer-tx", "no"},
    {"firewall.enabled", "no"},
    {"multi-detect.enabled", "no"},
    {"pcre.match-limit", "3500"},
    {"pcre.match-limit-recursion", "1500"},
    {"plugins", ""},
    {"stream.bypass", "no"},
    {"stream.reassembly.raw", "yes"},
    {"stream.reassembly.urgent.policy", "inline"},
});

bool differs(const Node& node, std::string_view fixed) {
  if (node.is_empty()) return false;
  if (fixed == "yes" || fixed == "no") return node.truth() != (fixed == "yes");
  return fixed.empty() || !node.is(fixed);
}

template <class Predicate>
void collect_keys(const Node& node, const Predicate& wanted, Names& keys) {
  if (node.is_set() && wanted(node)) keys.push_back(node.key);
  for (const Node& child : node.children) collect_keys(child, wanted, keys);
}

// Baleen carries on with a flow, which is also what `auto` means for a passive sensor. Only an inline one that has
// missed a handshake drops it.
bool is_active_exception_policy(const Node& node, bool prevention) {
  constexpr std::array<std::string_view, 4> names{"exception-policy", "memcap-policy", "midstream-policy",
                                                  "error-policy"};
  if (prevention && node.name == "midstream-policy" && (node.is("auto") || node.is("drop-flow"))) return false;
  return std::ranges::count(names, node.name) != 0 && !node.is("ignore") && (prevention || !node.is("auto"));
}

Names unhonoured_keys(const Node& root, const Settings& settings) {
  Names keys;
  if (settings.live.ports.empty() && root["bpf-filter"].is_set()) keys.emplace_back("bpf-filter");
  for (const auto& [key, value] : fixed_values) {
    if (differs(root[key], value)) keys.emplace_back(key);
  }
  collect_keys(
      root, [&](const Node& node) { return is_active_exception_policy(node, settings.prevention.is_on); }, keys);
  return keys;
}

Names unparsed_protocols(const Node& root) {
  Names names;
  for (const Node& protocol : root["app-layer.protocols"].children) {
    if (protocol.name == "http" || protocol.name == "dns" || protocol.name == "tls") continue;
    if (std::ranges::any_of(dialogues(), [&](AppProtocol own) { return describe(own).section == protocol.name; }))
      continue;
    if (differs(protocol["enabled"], "no") || differs(protocol["tcp.enabled"], "no") ||
        differs(protocol["udp.enabled"], "no")) {
      names.push_back(protocol.name);
    }
  }
  return names;
}

Names memory_caps(const Node& root) {
  Names keys;
  collect_keys(root, [](const Node& node) { return node.name == "memcap"; }, keys);
  return keys;
}

}  // namespace

std::span<const FixedSetting> fixed_settings() { return fixed_values; }

void name_unhonoured_settings(const Node& root, const Settings& settings, Notices& notices) {
  if (root.is_surveyed) return;  // what is asked for here is not honoured
  add_notice(notices, "protocols not parsed", unparsed_protocols(root));
  add_notice(notices, "settings not honoured", unhonoured_keys(root, settings));
  add_notice(notices, "memory caps not honoured, since Baleen sizes its own memory", memory_caps(root));
}

}  // namespace baleen::config
