#pragma once

#include <array>
#include <string_view>

#include "base/types.hpp"

// Everything that the engine counts. All but the totals are reasons why something was not inspected.
// clang-format off
#define BALEEN_COUNTERS(X) \
  X(packets, "packets") \
  X(bytes, "bytes") \
  X(flows, "flows") \
  X(capture_cut, "bytes at the capture's end that are not a whole record") \
  X(link_type_unknown, "packets of an unknown link type") \
  X(link_header_cut, "packets with a cut link header") \
  X(vlan_too_deep, "packets with more than 3 VLAN tags") \
  X(not_ip, "packets that are not IP") \
  X(ip_header_invalid, "packets with an invalid or cut IP header") \
  X(ip_payload_cut, "packets shorter than their IP length") \
  X(snapped, "bytes of IP packets that the snap length cut off") \
  X(tunnel_too_deep, "packets in more than 7 tunnels, or fragmented at more than two depths") \
  X(ipv6_extension_invalid, "packets with an invalid IPv6 extension header") \
  X(transport_unknown, "payloads of an IP protocol that is not decoded") \
  X(tcp_header_invalid, "packets with an invalid or cut TCP header") \
  X(udp_header_invalid, "packets with an invalid or cut UDP header") \
  X(icmp_header_invalid, "packets with a cut ICMP header") \
  X(other_header_cut, "packets with a cut SCTP or ESP header") \
  X(fragment_invalid, "fragments that reach past 64 KiB") \
  X(fragment_limit, "fragments beyond the limit for one datagram") \
  X(datagram_incomplete, "datagrams whose fragments never all came") \
  X(tcp_checksum_bad, "TCP packets left out of streams: bad checksum") \
  X(tcp_no_session, "TCP packets left out of streams: no handshake seen") \
  X(tcp_unacceptable, "TCP packets left out of streams: out of window or state") \
  X(tcp_held_limit, "TCP packets left out of streams: too many out of order") \
  X(stream_depth, "bytes left out of streams: beyond the reassembly depth") \
  X(stream_gap, "stream bytes missing from the capture") \
  X(encrypted, "bytes of encrypted sessions") \
  X(http_body_limit, "HTTP body bytes beyond the body limit, or encoded and after a gap") \
  X(http_body_truncated, "compressed HTTP bodies that inflate beyond the body limit") \
  X(http_body_undecodable, "HTTP bodies in a corrupt or unknown content coding") \
  X(http_head_limit, "HTTP heads beyond the size limits") \
  X(http_unparsed, "bytes of HTTP flows outside any message") \
  X(dns_invalid, "malformed or cut DNS messages") \
  X(tls_invalid, "TLS streams that are malformed or have a gap") \
  X(tls_handshake_limit, "TLS handshakes beyond the size limit") \
  X(certificate_invalid, "malformed certificates") \
  X(dialogue_unparsed, "bytes of mail, file transfer, Windows, SSH, HTTP/2 or QUIC flows outside any message") \
  X(dialogue_crowded, "transactions, names and announced connections given up: too many were open") \
  X(transaction_overfull, "transactions with more than 96 KiB of fields") \
  X(file_undecodable, "bytes of compressed HTTP/2 bodies after the first MiB, or after a gap") \
  X(recursion_limit, "rule evaluations ended by the recursion limit") \
  X(regex_limit, "rule evaluations ended by a regular expression's limits") \
  X(flow_passed, "flows from where a rule passed them") \
  X(flow_dropped, "flows from where a rule dropped them") \
  X(flow_bypassed, "flows from where a rule bypassed them") \
  X(sessionless_dropped, "TCP packets dropped for having no handshake") \
  X(unacceptable_dropped, "TCP packets dropped for being left out of their stream") \
  X(overlap_dropped, "TCP packets dropped for repeating bytes with other content") \
  X(flow_evicted, "flows ended early for lack of memory") \
  X(host_state_evicted, "counts of thresholds, bits, tags and verdicts forgotten early: a table was full") \
  X(packet_too_costly, "packets whose work does not fit in memory") \
  X(flow_end_too_costly, "ends of flows whose work does not fit in memory") \
  X(request_forgotten, "HTTP requests logged without their head: too long before their response") \
  X(dataset_full, "values not added to a dataset that had grown by 1 GiB") \
  X(rewrite_refused, "rewrites refused: too long, or of a datagram or a tunnel's packet") \
  X(table_full, "writes to a module's table that was full") \
  X(not_handed_out, "packets that modules handed to a missing --dump or --tap, or that the tap refused") \
  X(alert_overflow, "alerts beyond packet-alert-max")
// clang-format on

namespace baleen {

#define BALEEN_COUNTER_NAME(name, text) name,
enum class Counter : u8 { BALEEN_COUNTERS(BALEEN_COUNTER_NAME) none };
#undef BALEEN_COUNTER_NAME

constexpr u32 counter_count = static_cast<u32>(Counter::none);
constexpr Counter first_skip_reason = Counter::capture_cut;

inline std::string_view name_of(Counter counter) {
#define BALEEN_COUNTER_NAME(name, text) std::string_view{#name},
  static constexpr std::array names{BALEEN_COUNTERS(BALEEN_COUNTER_NAME)};
#undef BALEEN_COUNTER_NAME
  return names.at(static_cast<size_t>(counter));
}

inline std::string_view describe(Counter counter) {
#define BALEEN_COUNTER_TEXT(name, text) std::string_view{text},
  static constexpr std::array texts{BALEEN_COUNTERS(BALEEN_COUNTER_TEXT)};
#undef BALEEN_COUNTER_TEXT
  return texts.at(static_cast<size_t>(counter));
}

struct Counts {
  std::array<u64, counter_count> values{};

  u64& operator[](Counter counter) { return values.at(static_cast<size_t>(counter)); }
  u64 operator[](Counter counter) const { return values.at(static_cast<size_t>(counter)); }
  bool operator==(const Counts&) const = default;
  Counts& operator+=(const Counts& other) {
    for (u32 i = 0; i < counter_count; ++i) values[i] += other.values[i];
    return *this;
  }
};

}  // namespace baleen
