#pragma once

#include <new>

#include "decode/packet.hpp"
#include "proto/all_probes.hpp"
#include "proto/dialogue/fields.hpp"
#include "proto/dns/anomalies.hpp"
#include "proto/dns/fields.hpp"
#include "proto/dns/parser.hpp"
#include "proto/http/anomalies.hpp"
#include "proto/http/fields.hpp"
#include "proto/http/parser.hpp"
#include "proto/http2/fields.hpp"
#include "proto/quic/fields.hpp"
#include "proto/tls/anomalies.hpp"
#include "proto/tls/fields.hpp"
#include "proto/tls/parser.hpp"

// Which protocol some bytes are, and the way to its parser and its fields.
namespace baleen {

struct Recognition {
  AppProtocol protocol = AppProtocol::unknown;
  bool reversed = false;
};

// Unknown while some probe is unsure.
BALEEN_HD BALEEN_OUTLINE inline Recognition recognise_dialogue(const ProtoSettings& settings, u16 server_port,
                                                               Probing probing) {
  AppProtocol fallback = AppProtocol::failed;
#define BALEEN_TRY_PROBE(name)                                                           \
  if (const DialogueSettings& own = settings.of(AppProtocol::name);                      \
      probing.is_datagram ? own.over_udp : own.over_tcp) {                               \
    probing.on_own_port = is_listed(own.ports, server_port);                             \
    const Probe probe = name::probe(probing);                                            \
    if (probe >= Probe::yes) return {AppProtocol::name, probe == Probe::reversed};       \
    if (probe == Probe::unsure && !probing.is_datagram) fallback = AppProtocol::unknown; \
  }
  BALEEN_DIALOGUES(BALEEN_TRY_PROBE)
#undef BALEEN_TRY_PROBE
  return {fallback};
}

// `ends` are those of the bytes' direction.
BALEEN_HD inline Recognition recognise_datagram(const ProtoSettings& settings, const Endpoints& ends, Bytes payload,
                                                bool to_server) {
  const DnsSettings::Ports& ports = settings.dns.udp_ports;
  const bool on_port = is_listed(ports, ends.source_port) || is_listed(ports, ends.destination_port);
  const Probe probe = settings.dns.over_udp && on_port ? dns::probe_message(payload, to_server) : Probe::no;
  if (probe != Probe::no) return {AppProtocol::dns, probe == Probe::reversed};
  return recognise_dialogue(settings, to_server ? ends.destination_port : ends.source_port,
                            {payload, {}, to_server, true});
}

// Only a flow that was picked up midstream can have its sides the wrong way round.
BALEEN_HD BALEEN_OUTLINE inline Recognition recognise_stream(const ProtoSettings& settings, const Endpoints& ends,
                                                             Bytes start, Bytes peer_start, bool to_server,
                                                             bool midstream) {
  Recognition result{AppProtocol::failed};
  for (u32 reversed = 0; reversed <= (midstream ? 1 : 0); ++reversed) {
    const bool from_client = to_server != (reversed != 0);
    const auto fits = [&](Probe probe) {
      if (probe == Probe::unsure) result.protocol = AppProtocol::unknown;
      return probe == Probe::yes;
    };
    if (settings.http.enabled && fits(http::probe(start, from_client))) return {AppProtocol::http, reversed != 0};
    if (settings.tls.enabled && fits(tls::probe(start, from_client))) return {AppProtocol::tls, reversed != 0};
    const u16 server_port = from_client ? ends.destination_port : ends.source_port;
    if (settings.dns.over_tcp && is_listed(settings.dns.tcp_ports, server_port) &&
        fits(dns::probe_stream(start, from_client))) {
      return {AppProtocol::dns, reversed != 0};
    }
    const Recognition found = recognise_dialogue(settings, server_port, {start, peer_start, from_client, false});
    if (found.protocol > AppProtocol::failed) return {found.protocol, midstream && found.reversed != (reversed != 0)};
    if (found.protocol == AppProtocol::unknown) result.protocol = AppProtocol::unknown;
  }
  return result;
}

// The state of whichever parser a TCP flow has, unless it is a dialogue. Its sides are the true client's and the true
// server's.
class StreamParser {
 public:
  BALEEN_HD void start(AppProtocol protocol, u64 request_position, u64 response_position) {
    protocol_ = protocol;
    visit([&]<class State>(State& state) {
      new (&state) State{};
      state.start(0, request_position);
      state.start(1, response_position);
    });
  }

  BALEEN_HD u64 keep_from(u32 side) {
    u64 position = max_u64;
    visit([&](const auto& state) { position = state.keep_from(side); });
    return position;
  }

  // In the client's stream, where responses may still refer to.
  BALEEN_HD u64 oldest_unanswered() const {
    return protocol_ == AppProtocol::http ? states_.http.oldest_unanswered() : max_u64;
  }

  // Moves a side on to `end` without reading, if parsing up to there would find no message.
  BALEEN_HD bool skip_to(u32 side, u64 end, bool needs_boundaries) {
    if (protocol_ == AppProtocol::http) return states_.http.skip_to(side, end, needs_boundaries);
    return protocol_ == AppProtocol::tls && states_.tls.skip_to(side, end, needs_boundaries);
  }

  // Under what the bytes that are skipped so are to be counted.
  BALEEN_HD Counter reason_to_skip(u32 side) const {
    if (protocol_ != AppProtocol::http) return Counter::none;
    return states_.http.sides[side].phase == http::Phase::tunnel ? Counter::http_unparsed : Counter::http_body_limit;
  }

  // Calls act(parser) with something that has advance(), cross_gap(missing) and finish().
  template <class Input, class Act>
  BALEEN_HD void parse(Input& in, const Act& act) {
    if (protocol_ == AppProtocol::http) act(http::Parser<Input>{states_.http, in});
    if (protocol_ == AppProtocol::dns) act(dns::Parser<Input>{states_.dns, in});
    if (protocol_ == AppProtocol::tls) act(tls::Parser<Input>{states_.tls, in});
  }

 private:
  template <class Visit>
  BALEEN_HD void visit(const Visit& visitor) {
    if (protocol_ == AppProtocol::http) visitor(states_.http);
    if (protocol_ == AppProtocol::dns) visitor(states_.dns);
    if (protocol_ == AppProtocol::tls) visitor(states_.tls);
  }

  AppProtocol protocol_ = AppProtocol::unknown;
  union States {
    BALEEN_HD States() : dns{} {}

    http::State http;
    dns::State dns;
    tls::State tls;
  } states_;
};

BALEEN_HD inline void audit_message(const HttpSettings& settings, Heap heap, AppProtocol protocol,
                                    const Message& message, Bytes body, bool to_server, Anomalies& found) {
  if (protocol == AppProtocol::http) http::Audit{settings, heap, to_server, found}.check(message, body);
  found.note(Anomaly::http2_failed_decompression,
             protocol == AppProtocol::http2 && (message.marks & mark::corrupt) != 0);
  if (protocol == AppProtocol::dns) dns::audit(message.wire.from(message.head_size), to_server, found);
  if (protocol == AppProtocol::tls) tls::audit(message, [&](u32 size) { return scratch_in(heap, size); }, found);
  if (is_dialogue(protocol) && message.milestones == milestone::oddity)
    found.note(message_anomaly_with(static_cast<u8>(Notes{message.wire}.number(Field::message_anomalies))));
}

// When a message is known to have an anomaly.
BALEEN_HD constexpr u8 milestone_of(Anomaly anomaly) {
  if (anomaly >= Anomaly::tls_invalid_record_version) return milestone::oddity;
  if (anomaly >= Anomaly::tls_invalid_handshake_message) return milestone::head;
  if (anomaly >= Anomaly::dns_malformed_data) return milestone::opening;
  return anomaly >= Anomaly::http_request_body_unexpected ? milestone::complete : milestone::head;
}

template <class Sink>
BALEEN_HD void extract_fields(const Extraction& job, AppProtocol protocol, const Message& message, Bytes body,
                              Bytes request, bool to_server, Sink& sink) {
  if (protocol == AppProtocol::http) http::FieldExtractor<Sink>{job, to_server, sink}.extract(message, body, request);
  if (protocol == AppProtocol::dns) dns::FieldExtractor<Sink>{job, to_server, sink}.extract(message);
  if (protocol == AppProtocol::tls) tls::FieldExtractor<Sink>{job, sink}.extract(message);
  if (!is_dialogue(protocol)) return;
  dialogue::extract(job, message, body, to_server, sink);
  // These two make many fields of few notes.
  if (protocol == AppProtocol::http2) http2::FieldExtractor<Sink>{job, to_server, sink}.extract(message, body);
  if (protocol == AppProtocol::quic) quic::extract(job, message, to_server, sink);
}

}  // namespace baleen
