// Counts down each packet's TTL as a router does, and says whose packets ran out.
//
//   baleen run --module hop_limit.so --option hop_limit.hops=3 -r in.pcap -w out.pcap --dump expired.pcap
#include <baleen/module.hpp>
#include <ostream>

using namespace baleen;

struct HopLimit {
  static constexpr const char* name = "hop_limit";
  static constexpr bool rewrites = true;

  u8 hops;
  Table expired;

  explicit HopLimit(Setup& setup)
      : hops{static_cast<u8>(setup.number("hops", 1, 255))}, expired{setup.table("expired", 100'000)} {}

  BALEEN_HD void on_ip(PacketVisit& packet) const {
    const Endpoints& ends = packet.ends();
    const u32 at = packet.decoded().ip_offset + (ends.ip_version == 4 ? 8 : 7);
    if (packet.frame()[at] > hops) {
      packet.edit_frame([&](Span<u8> frame) { frame[at] -= hops; });
      return;
    }
    packet.add(expired, {ends.source.high, ends.source.low, ends.ip_version});
    packet.dump();
    packet.drop();
  }

  void finish(std::ostream& out) const {
    for (const auto& [key, packets] : expired.entries())
      out << packets << " expired from " << to_text({key.high, key.low}, key.tag) << '\n';
  }
};

BALEEN_MODULE(HopLimit);
