// A program with one more module, which prints the datagrams for one port and hands them to the kernel.
#include <baleen/module.hpp>
#include <baleen/program.hpp>
#include <iostream>

using namespace baleen;

struct Porter {
  static constexpr const char* name = "porter";

  u16 port;

  explicit Porter(Setup& setup) : port{static_cast<u16>(setup.number("port", 9, 0xffff))} {}

  BALEEN_HD void on_udp(PacketVisit& packet) const {
    if (packet.ends().destination_port != port) return;
    packet.to_host();
    packet.to_kernel();
    packet.drop();
  }

  static void on_host(const Packet& packet) {
    std::cout << "packet " << packet.number << " has " << packet.payload().size() << " bytes\n";
  }
};

BALEEN_MODULE(Porter);

int main(int argc, char** argv) { return run_program(argc, argv); }
