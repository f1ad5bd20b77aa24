#include <algorithm>

#include "base/text.hpp"
#include "config/sections.hpp"

namespace baleen::config {
namespace {

u32 clamped(const Node& node, u64 wanted, u32 lowest, u32 highest, Notices& notices) {
  const auto used = static_cast<u32>(std::clamp<u64>(wanted, lowest, highest));
  if (used != wanted) notices.push_back(node.key + " is " + node.value + "; using " + std::to_string(used));
  return used;
}

u32 read_size(const Node& node, u32 fallback, u32 lowest, Notices& notices) {
  return clamped(node, node.size_or(fallback), lowest, BodyLimits::highest_limit, notices);
}

// A protocol's own key wins over the one under `tcp` or `udp`.
const Node& protocol_option(const Node& protocol, std::string_view transport, std::string_view option) {
  return protocol[option].is_empty() ? protocol[transport][option] : protocol[option];
}

BodyLimits read_body_limits(const Node& options, const std::string& side, Notices& notices) {
  const Node& limit = options[side + "-body-limit"];
  const u64 wanted = limit.size_or(4 * kib);
  return {.limit = clamped(limit, wanted == 0 ? max_u64 : wanted, 1, BodyLimits::highest_limit, notices),
          .minimal_size = read_size(options[side + "-body-minimal-inspect-size"], 32 * kib, 0, notices),
          .window = read_size(options[side + "-body-inspect-window"], 4 * kib, 0, notices)};
}

HttpSettings read_http(const Node& protocol, bool prevention, Notices& notices) {
  const Node& options = protocol["libhtp.default-config"];
  const Node& body_inline = options["http-body-inline"];
  const Node& layers = options["response-body-decompress-layer-limit"];
  HttpSettings http;
  http.enabled = read_protocol_switch(protocol, "tcp", notices);
  http.request = read_body_limits(options, "request", notices);
  http.response = read_body_limits(options, "response", notices);
  http.body_inline = body_inline.is_set() && body_inline.flag_or_auto().value_or(prevention);
  http.double_decode_path = options["double-decode-path"].flag_or(false);
  http.double_decode_query = options["double-decode-query"].flag_or(false);
  http.decompress_layers = clamped(layers, layers.number_or(http.decompress_layers), 0, 2, notices);
  return http;
}

DnsSettings::Ports read_dns_ports(const Node& root, std::string_view transport, Notices& notices) {
  const Node& choices = protocol_option(root["app-layer.protocols.dns"], transport, "detection-ports");
  const Node& node = choices["dp"].is_empty() ? choices["toserver"] : choices["dp"];
  if (node.is_empty()) return {53};
  DnsSettings::Ports ports{};
  read_ports(root, node, ports, notices);
  return ports;
}

DnsSettings read_dns(const Node& root, Notices& notices) {
  const Node& protocol = root["app-layer.protocols.dns"];
  return {.over_udp = read_protocol_switch(protocol, "udp", notices),
          .over_tcp = read_protocol_switch(protocol, "tcp", notices),
          .udp_ports = read_dns_ports(root, "udp", notices),
          .tcp_ports = read_dns_ports(root, "tcp", notices)};
}

TlsSettings read_tls(const Node& protocol, Notices& notices) {
  using enum EncryptionHandling;
  const EncryptionHandling legacy = protocol["no-reassemble"].flag_or(false) ? bypass : track_only;
  return {.enabled = read_protocol_switch(protocol, "tcp", notices),
          .encryption = protocol["encryption-handling"].choice_or(
              legacy, {{"track-only", track_only}, {"default", track_only}, {"full", full}, {"bypass", bypass}})};
}

}  // namespace

bool read_protocol_switch(const Node& protocol, std::string_view transport, Notices& notices) {
  const Node& enabled = protocol_option(protocol, transport, "enabled");
  if (!enabled.is("detection-only")) return enabled.flag_or(true);
  notices.push_back(enabled.key + " is detection-only; using no");
  return false;
}

ProtoSettings read_proto_settings(const Node& root, bool prevention, Notices& notices) {
  const Node& reassembly = root["stream.reassembly"];
  ProtoSettings proto;
  proto.http = read_http(root["app-layer.protocols.http"], prevention, notices);
  proto.dns = read_dns(root, notices);
  proto.tls = read_tls(root["app-layer.protocols.tls"], notices);
  read_dialogue_settings(root, proto, notices);
  proto.chunk_size_to_server = read_size(reassembly["toserver-chunk-size"], proto.chunk_size_to_server, 1, notices);
  proto.chunk_size_to_client = read_size(reassembly["toclient-chunk-size"], proto.chunk_size_to_client, 1, notices);
  return proto;
}

}  // namespace baleen::config
