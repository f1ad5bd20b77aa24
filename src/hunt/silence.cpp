#include "hunt/silence.hpp"

#include <fmt/core.h>

#include <map>

#include "capture/record_reader.hpp"
#include "flow/flow_key.hpp"
#include "hunt/decoded_frame.hpp"
#include "rules/value_set.hpp"

namespace baleen {
namespace {

struct Sample {
  struct Connection {
    bool has_spoken[2] = {};
    bool has_syn = false;
    bool has_data = false;
  };

  ValueSet home;
  u64 packets = 0;
  u64 at_home = 0;
  std::map<u64, Connection> connections;

  bool is_at_home(Address address, u8 ip_version) const {
    const ValueSet::Value value = ValueSet::Value{address.high} << 64 | address.low;
    return any_contains(span_of(home.families[ip_version == 6 ? 1 : 0]), value);
  }

  void add(const Packet& packet) {
    const Endpoints& ends = packet.ends;
    if (ends.ip_version == 0 || packet.is_tunnel) return;
    ++packets;
    at_home += is_at_home(ends.source, ends.ip_version) || is_at_home(ends.destination, ends.ip_version) ? 1 : 0;
    if (packet.layer != Layer::tcp) return;
    Connection& own = connections[Keying{.with_vlans = false}.key(packet).hash(0)];
    own.has_spoken[is_from_lower(ends) ? 0 : 1] = true;
    own.has_syn = own.has_syn || (packet.tcp.flags & tcp_flag::syn) != 0;
    own.has_data = own.has_data || packet.payload_size > 0;
  }
};

void take_sample(const CaptureList& list, const TunnelSettings& tunnels, Sample& sample) {
  constexpr size_t most_captures = 4;
  constexpr u64 packets_of_each = 2000;
  for (size_t i = 0; i < list.captures.size(); i += (list.captures.size() - 1) / most_captures + 1) {
    if (list.captures[i].is_pipe()) continue;
    const auto add = [&](const Record& record) {
      for_each_packet_in(record, tunnels, [&](const Packet& packet) { sample.add(packet); });
    };
    try {
      for_each_record({{list.captures[i]}}, add, packets_of_each);
    } catch (const Error&) {
      continue;  // the run has named it
    }
  }
}

}  // namespace

std::vector<std::string> likely_causes_of_silence(const CaptureList& captures, const Settings& settings,
                                                  const Counts& counts) {
  Sample sample;
  bool has_home = true;
  try {
    sample.home = *ValueSetParser{ValueSetParser::Kind::addresses, settings.rules.address_groups}.parse("$HOME_NET");
  } catch (const Error&) {
    has_home = false;  // the rules that use it have been named
  }
  take_sample(captures, settings.engine.tunnels, sample);

  u64 with_data = 0;
  u64 one_sided = 0;
  u64 begun_earlier = 0;
  for (const auto& [key, own] : sample.connections) {
    if (!own.has_data) continue;
    ++with_data;
    one_sided += own.has_spoken[0] && own.has_spoken[1] ? 0 : 1;
    begun_earlier += own.has_syn ? 0 : 1;
  }
  const auto is_nearly_all = [&](u64 count) { return count > 0 && 10 * count >= 9 * with_data; };
  const FlowSettings& flow = settings.engine.flow;
  // Any recording starts in the middle of its first connections, so the run's own count has to agree.
  const bool left_out_much = 4 * counts[Counter::tcp_no_session] > counts[Counter::packets];
  std::vector<std::string> causes;
  if (is_nearly_all(one_sided) && !flow.one_sided) {
    causes.emplace_back(
        "TCP was recorded in one direction only, so its streams are not inspected; try --set "
        "stream.async-oneside=true");
  }
  if (is_nearly_all(begun_earlier) && left_out_much && !flow.midstream)
    causes.emplace_back(
        "the TCP connections have no handshakes, so their streams are not inspected; try --set stream.midstream=true");
  if (has_home && sample.packets > 0 && sample.at_home == 0) {
    causes.push_back(
        fmt::format("no address in a sample of {} packets is in HOME_NET, which most rules ask for; try --set "
                    "vars.address-groups.HOME_NET=NETWORK",
                    sample.packets));
  }
  return causes;
}

}  // namespace baleen
