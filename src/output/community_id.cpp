#include "output/community_id.hpp"

#include <openssl/sha.h>

#include <array>

#include "modules/log_text.hpp"

namespace baleen {
namespace {

// The type of the message that answers this one, or that it answers.
std::optional<u8> icmp_counterpart(u8 type, bool ipv6) {
  using Pairs = std::vector<std::pair<u8, u8>>;
  static const Pairs in_ipv4{{8, 0}, {13, 14}, {15, 16}, {10, 9}, {17, 18}};
  static const Pairs in_ipv6{{128, 129}, {133, 134}, {135, 136}, {130, 131}, {139, 140}, {144, 145}};
  for (const auto& [request, reply] : ipv6 ? in_ipv6 : in_ipv4) {
    if (type == request || type == reply) return type == request ? reply : request;
  }
  return std::nullopt;
}

}  // namespace

std::string community_id(const Endpoints& ends, std::optional<IcmpSummary> icmp, u16 seed) {
  const bool ipv6 = ends.ip_version == 6;
  Endpoints ordered = ends;
  bool is_two_way = true;
  if (icmp) {
    const std::optional<u8> counterpart = icmp_counterpart(icmp->type, ipv6);
    ordered.source_port = icmp->type;
    ordered.destination_port = counterpart.value_or(icmp->code);
    is_two_way = counterpart.has_value();
  }
  const bool is_backwards = ordered.source == ordered.destination ? ordered.destination_port < ordered.source_port
                                                                  : ordered.destination < ordered.source;
  if (is_two_way && is_backwards) ordered = ordered.reversed();

  std::vector<u8> hashed;
  const auto add = [&](u64 value, u32 size) {
    while (size-- > 0) hashed.push_back(static_cast<u8>(value >> 8 * size));
  };
  add(seed, 2);
  for (const Address address : {ordered.source, ordered.destination}) {
    add(address.high, ipv6 ? 8 : 0);
    add(address.low, ipv6 ? 8 : 4);
  }
  add(u64{ends.protocol} << 8, 2);
  add(u64{ordered.source_port} << 16 | ordered.destination_port, ends.has_ports || icmp ? 4 : 0);
  std::array<u8, SHA_DIGEST_LENGTH> digest{};
  SHA1(hashed.data(), hashed.size(), digest.data());
  return "1:" + base64({digest.data(), digest.size()});
}

}  // namespace baleen
