#include "output/eve/flow.hpp"

#include "modules/detect/record/flow_traits.hpp"

namespace baleen::eve {
namespace {

bool has_finished(const SideTraits& side) { return (side.tcp_flags & tcp_flag::fin) != 0; }

std::string_view flow_state(const FlowSummary& flow) {
  const bool both_finished = has_finished(flow.sides[0]) && has_finished(flow.sides[1]);
  if (flow.phase == FlowPhase::closed || (flow.phase == FlowPhase::closing && both_finished)) return "closed";
  return flow.phase >= FlowPhase::established ? "established" : "new";
}

// Suricata names the closing states from the server's point of view.
std::string_view tcp_state(const FlowSummary& flow) {
  static constexpr std::string_view names[] = {"none", "syn_sent", "syn_recv", "established", "", "closed"};
  if (flow.phase != FlowPhase::closing) return names[static_cast<size_t>(flow.phase)];
  if (!has_finished(flow.sides[0])) return "fin_wait2";
  return has_finished(flow.sides[1]) ? "last_ack" : "close_wait";
}

void put_end_and_age(const Record& record) {
  const FlowTotals& totals = record.event.totals;
  record.out.key("end").word(iso_time(totals.latest_us).view());
  record.out.key("age").number(totals.latest_us / microseconds_per_second - totals.start_us / microseconds_per_second);
}

void put_flag_names(JsonWriter& out, u8 flags) {
  static constexpr std::string_view names[] = {"fin", "syn", "rst", "psh", "ack", "urg", "ecn", "cwr"};
  for (u32 bit = 0; bit < 8; ++bit) {
    if ((flags >> bit & 1) != 0) out.key(names[bit]).truth(true);
  }
}

void put_tcp(JsonWriter& out, const FlowSummary& flow) {
  const u8 flags = flow.sides[0].tcp_flags | flow.sides[1].tcp_flags;
  out.key("tcp").open_object();
  out.key("tcp_flags").hex({&flags, 1});
  out.key("tcp_flags_ts").hex({&flow.sides[0].tcp_flags, 1});
  out.key("tcp_flags_tc").hex({&flow.sides[1].tcp_flags, 1});
  put_flag_names(out, flags);
  if (flow.phase != FlowPhase::unanswered) out.key("state").word(tcp_state(flow));
  if (flow.sides[1].has_gap) out.key("tc_gap").truth(true);
  if (flow.sides[0].has_gap) out.key("ts_gap").truth(true);
  out.close_object();
}

void put_link_addresses(const Record& record, const SideTraits& source, const SideTraits& destination) {
  if (!record.settings.ethernet || source.address_count == 0) return;
  const auto put_list = [&](std::string_view key, const SideTraits& side) {
    record.out.key(key).open_array();
    for (u32 i = 0; i < side.address_count; ++i) record.put_link_address(side.addresses[i]);
    record.out.close_array();
  };
  record.out.key("ether").open_object();
  put_list("dest_macs", destination);
  put_list("src_macs", source);
  record.out.close_object();
}

}  // namespace

void write_flow(const Record& record) {
  static constexpr std::string_view reasons[] = {"timeout", "tcp_reuse", "forced", "shutdown"};
  const FlowSummary& flow = record.details.items<FlowSummary>(Part::flow)[0];
  const Event& event = record.event;
  const FlowOutcome outcome = record.entry.outcome;
  JsonWriter& out = record.out;
  record.begin("flow");
  if (event.is_icmp && flow.sides[1].has_icmp) {
    out.key("response_icmp_type").number(flow.sides[1].icmp.type);
    out.key("response_icmp_code").number(flow.sides[1].icmp.code);
  }
  if (event.ends.protocol == ip_protocol::esp) out.key("spi").number(flow.security_parameters_index);
  record.put_app_protocol();
  out.key("flow").open_object();
  record.put_totals();
  put_end_and_age(record);
  out.key("state").word(outcome.bypassed ? "bypassed" : flow_state(flow));
  if (outcome.bypassed) out.key("bypass").word("local");
  const bool was_due = flow.reason == EndReason::shutdown && record.timeline != nullptr &&
                       event.place.clock <= record.capture()->last_clock;
  out.key("reason").word(reasons[static_cast<size_t>(was_due ? EndReason::timeout : flow.reason)]);
  out.key("alerted").truth(outcome.alerted);
  if (outcome.action != Action::alert) out.key("action").word(outcome.action == Action::pass ? "pass" : "drop");
  if (flow.transactions > 0) out.key("tx_cnt").number(flow.transactions);
  out.close_object();
  put_link_addresses(record, flow.sides[0], flow.sides[1]);
  if (event.ends.protocol == ip_protocol::tcp) put_tcp(out, flow);
  record.end();
}

void write_netflow(const Record& record) {
  const FlowSummary& flow = record.details.items<FlowSummary>(Part::flow)[0];
  const FlowTotals& totals = record.event.totals;
  JsonWriter& out = record.out;
  for (u32 side = 0; side < 2; ++side) {
    if (totals.packets[side] == 0) continue;
    const SideTraits& sender = flow.sides[side];
    Event event = record.event;
    if (side == 1) event.ends = event.ends.reversed();
    event.icmp = sender.icmp;
    Record{record.settings, record.rules, record.entry, event, record.details, out}.begin("netflow");
    if (event.ends.protocol == ip_protocol::esp) out.key("spi").number(flow.security_parameters_index);
    record.put_app_protocol();
    out.key("netflow").open_object();
    out.key("pkts").number(totals.packets[side]);
    out.key("bytes").number(totals.bytes[side]);
    out.key("start").word(iso_time(totals.start_us).view());
    put_end_and_age(record);
    out.key("min_ttl").number(sender.least_ttl);
    out.key("max_ttl").number(sender.greatest_ttl);
    if (flow.transactions > 0) out.key("tx_cnt").number(flow.transactions);
    out.close_object();
    put_link_addresses(record, sender, flow.sides[1 - side]);
    if (event.ends.protocol == ip_protocol::tcp) {
      out.key("tcp").open_object();
      out.key("tcp_flags").hex({&sender.tcp_flags, 1});
      put_flag_names(out, sender.tcp_flags);
      out.close_object();
    }
    record.end();
  }
}

}  // namespace baleen::eve
