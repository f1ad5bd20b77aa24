#pragma once

#include "baleen/module.hpp"
#include "modules/filter/programs.hpp"
#include "modules/filter/protocol_path.hpp"

namespace baleen::filter {

// Drops the frames that an expression in tcpdump's language does not take.
class Filter {
 public:
  static constexpr const char* name = "filter";

  explicit Filter(Setup& setup);

  BALEEN_HD void on_ethernet(PacketVisit& packet) const {
    const Choice choice = programs_.run(packet.decoded().link_type, packet.frame(), packet.decoded().wire_size);
    if (choice == Choice::no_program) packet.count(unfit_);
    if (choice != Choice::takes) return packet.drop();
    packet.count(taken_);
    if (prints_) packet.to_host();
    if (!counts_protocols_) return;
    const u64 path = protocol_path(packet.decoded());
    packet.add(protocols_, {path, of_packets});
    packet.add(protocols_, {path, of_bytes}, packet.decoded().wire_size);
  }

  void on_host(const Packet& packet) const;
  void finish(std::ostream& out) const;

 private:
  static constexpr u64 of_packets = 0;
  static constexpr u64 of_bytes = 1;

  ProgramsView programs_;
  bool prints_;
  bool counts_protocols_;
  Table protocols_;
  ModuleCounter taken_;
  ModuleCounter unfit_;
};

}  // namespace baleen::filter
