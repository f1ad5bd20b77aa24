#include <baleen/module.hpp>

struct NoUdp {
  static constexpr const char* name = "no_udp";

  BALEEN_HD static void on_udp(baleen::PacketVisit& packet) { packet.drop(); }
};

BALEEN_MODULE(NoUdp);
