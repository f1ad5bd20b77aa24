#pragma once

#include "baleen/module.hpp"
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

  // Ports may lie in any fragment, so it is the datagram that is judged. What a tunnel carries is its ends' affair.
  BALEEN_HD void on_ip(PacketVisit& packet, Flow& flow) const {
    const Packet& layers = packet.decoded();
    if (layers.layer == Layer::fragment || layers.ends.depth > 0) return;
    if (!flow.is_judged) {
      const u32 icmp_type = layers.layer == Layer::icmp ? layers.icmp.type : no_icmp_type;
      flow = {true, rules_.action(rules_.first_match(layers.ends, icmp_type))};
    }
    packet.count(flow.action == Action::allow ? allowed_ : refused_);
    if (flow.action == Action::drop) packet.drop();
    if (flow.action == Action::reject) packet.reject();
  }

  // ARP and the like pass. What claims to be IP, but cannot be read as that, does not.
  BALEEN_HD void on_ethernet(PacketVisit& packet) const {
    if (packet.decoded().layer != Layer::link || packet.decoded().fault == Counter::not_ip) return;
    packet.count(refused_);
    packet.drop();
  }

 private:
  ClassifierView rules_;
  ModuleCounter allowed_;
  ModuleCounter refused_;
};

}  // namespace baleen::firewall
