#pragma once

#include "baleen/module.hpp"
#include "decode/icmp_quote.hpp"
#include "modules/firewall/classifier.hpp"

namespace baleen::firewall {

// The rules judge a flow's first packet, and the rest of it, both ways, shares that fate.
class Firewall {
 public:
  static constexpr const char* name = "firewall";

  struct Flow {
    bool is_judged = false;
    Action action = Action::drop;
  };

  explicit Firewall(Setup& setup);

  BALEEN_HD static bool is_settled(const Flow& flow) { return flow.is_judged; }

  // What a tunnel carries is its ends' affair.
  BALEEN_HD void on_ip(PacketVisit& packet, Flow& flow) const {
    const Packet& layers = packet.decoded();
    if (layers.ends.depth > 0 || (layers.layer == Layer::fragment && layers.fragment.offset != 0)) return;
    // An error belongs to the flow that it quotes only if it goes to the host that sent the quoted packet.
    const bool is_of_flow = packet.has_flow() && flow_ends(layers).destination == layers.ends.destination;
    if (is_of_flow && !flow.is_judged && !answers_syn(layers)) flow = {true, judge(layers)};
    const Action action = is_of_flow && flow.is_judged ? flow.action : judge(layers);
    packet.count(action == Action::allow ? allowed_ : refused_);
    if (action == Action::drop) packet.drop();
    if (action == Action::reject) packet.reject();
  }

  // ARP and the like pass. What claims to be IP, but cannot be read as that, does not.
  BALEEN_HD void on_ethernet(PacketVisit& packet) const {
    if (packet.decoded().layer != Layer::link || packet.decoded().fault == Counter::not_ip) return;
    packet.count(refused_);
    packet.drop();
  }

 private:
  // Where its SYN is still to come, or was missed, nothing shows who opened the flow. So it settles nothing, and passes
  // only if either end might have.
  BALEEN_HD static bool answers_syn(const Packet& layers) {
    constexpr u8 syn_ack = tcp_flag::syn | tcp_flag::ack;
    return layers.layer == Layer::tcp && (layers.tcp.flags & syn_ack) == syn_ack;
  }

  // A first fragment has no flow, and goes by the rules alone. Otherwise a sender could have one datagram judged and
  // another assembled. Headers that cannot be read here may yet be read by the receiver, so they are dropped.
  BALEEN_HD Action judge(const Packet& layers) const {
    Endpoints ends = layers.ends;
    const bool is_icmp = ends.protocol == (ends.ip_version == 4 ? ip_protocol::icmp : ip_protocol::icmpv6);
    const bool has_ports =
        ends.protocol == ip_protocol::tcp || ends.protocol == ip_protocol::udp || ends.protocol == ip_protocol::sctp;
    Cursor header{layers.layer == Layer::fragment ? layers.payload() : layers.transport_header()};
    const u32 icmp_type = is_icmp ? header.byte() : no_icmp_type;
    if (has_ports) {
      ends.source_port = header.be16();
      ends.destination_port = header.be16();
      ends.has_ports = true;
    }
    if (!layers.is_well_formed() || header.overrun ||
        (ends.ip_version == 6 && ipv6_header::is_extension(ends.protocol)))
      return Action::drop;
    for (bool has_other_way = answers_syn(layers);; has_other_way = false, ends = ends.reversed()) {
      const Action action = rules_.action(rules_.first_match(ends, icmp_type));
      if (action != Action::allow || !has_other_way) return action;
    }
  }

  ClassifierView rules_;
  ModuleCounter allowed_;
  ModuleCounter refused_;
};

}  // namespace baleen::firewall
