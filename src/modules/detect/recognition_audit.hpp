#pragma once

#include "base/anomaly.hpp"
#include "modules/detect/app_identity.hpp"
#include "proto/protocols.hpp"

// One side's first bytes settle a flow's protocol. Where a rule or a log asks, the other side's are probed too.
namespace baleen {

// What was announced by STARTTLS, or by an upgrade.
BALEEN_HD inline Anomaly fault_of_change(const AppIdentity& identity) {
  const bool awaits_tls = identity.first_protocol == AppProtocol::smtp || identity.first_protocol == AppProtocol::ftp;
  if (awaits_tls)
    return identity.protocol == AppProtocol::tls ? Anomaly::none : Anomaly::applayer_no_tls_after_starttls;
  return identity.awaits_http2 && identity.protocol != AppProtocol::http2 ? Anomaly::applayer_unexpected_protocol
                                                                          : Anomaly::none;
}

// For a side's first bytes since the protocol was settled. `peer_start` is empty if the other side has had its turn.
BALEEN_HD BALEEN_OUTLINE inline Anomaly misrecognition_of(const ProtoSettings& settings, AppIdentity identity,
                                                          const Endpoints& ends, u32 side, Bytes start,
                                                          Bytes peer_start) {
  using enum Anomaly;
  const bool is_first = !identity.revealed[1 - side];
  const bool to_server = identity.to_server(side);
  if (identity.first_protocol != AppProtocol::unknown) return is_first ? fault_of_change(identity) : none;
  if (identity.protocol == AppProtocol::failed)
    return is_first && !(identity.probe_failed[0] && identity.probe_failed[1]) ? applayer_proto_detection_skipped
                                                                               : none;
  // The others are known by one side's bytes alone, or by an announcement.
  const bool shows_both_ways =
      !is_dialogue(identity.protocol) || identity.protocol == AppProtocol::ssh || identity.protocol == AppProtocol::smb;
  if (!shows_both_ways) return none;
  if (identity.server_was_first && identity.protocol == AppProtocol::tls)
    return is_first ? applayer_wrong_direction_first_data : none;
  if (identity.probe_failed[0] || identity.probe_failed[1])
    return is_first ? applayer_detect_protocol_only_one_direction : none;
  const AppProtocol own = recognise_stream(settings, ends, start, peer_start, to_server, false).protocol;
  if (own == AppProtocol::unknown || own == identity.protocol) return none;
  return own == AppProtocol::failed ? applayer_detect_protocol_only_one_direction
                                    : applayer_mismatch_protocol_both_directions;
}

BALEEN_HD BALEEN_OUTLINE inline Anomaly misrecognition_of_datagram(const ProtoSettings& settings, AppIdentity identity,
                                                                   const Packet& packet, u32 side) {
  if (identity.protocol == AppProtocol::failed || !identity.revealed[1 - side]) return Anomaly::none;
  const AppProtocol own = recognise_datagram(settings, packet.ends, packet.payload(), side == 0).protocol;
  return own > AppProtocol::failed && own != identity.protocol ? Anomaly::applayer_mismatch_protocol_both_directions
                                                               : Anomaly::none;
}

}  // namespace baleen
