#include "output/log_text.hpp"

#include <fmt/core.h>

#include <array>
#include <ctime>
#include <map>
#include <nlohmann/json.hpp>

#include "capture/record.hpp"

namespace baleen {
namespace {

std::string local_time(u64 time_us, const char* pattern) {
  const auto seconds = static_cast<std::time_t>(time_us / microseconds_per_second);
  std::tm parts{};
  localtime_r(&seconds, &parts);
  std::array<char, 64> text{};
  std::strftime(text.data(), text.size(), pattern, &parts);
  return fmt::format(fmt::runtime(text.data()), time_us % microseconds_per_second);
}

}  // namespace

std::string address_text(Address address, u8 ip_version) {
  const u64 high = address.high;
  const u64 low = address.low;
  if (ip_version == 4) return fmt::format("{}.{}.{}.{}", low >> 24, low >> 16 & 0xff, low >> 8 & 0xff, low & 0xff);
  return fmt::format("{:04x}:{:04x}:{:04x}:{:04x}:{:04x}:{:04x}:{:04x}:{:04x}", high >> 48, high >> 32 & 0xffff,
                     high >> 16 & 0xffff, high & 0xffff, low >> 48, low >> 32 & 0xffff, low >> 16 & 0xffff,
                     low & 0xffff);
}

std::string protocol_name(u8 protocol) {
  static const std::map<u8, std::string> names{
      {1, "ICMP"}, {2, "IGMP"}, {4, "IP-in-IP"},   {6, "TCP"},   {17, "UDP"},   {41, "IPv6"}, {47, "GRE"},
      {50, "ESP"}, {51, "AH"},  {58, "IPv6-ICMP"}, {103, "PIM"}, {112, "VRRP"}, {132, "SCTP"}};
  const auto name = names.find(protocol);
  return name == names.end() ? std::to_string(protocol) : name->second;
}

std::string iso_time(u64 time_us) { return local_time(time_us, "%Y-%m-%dT%H:%M:%S.{:06}%z"); }

std::string fast_time(u64 time_us) { return local_time(time_us, "%m/%d/%Y-%H:%M:%S.{:06}"); }

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<u8>(c);
    result += byte < 0x20 || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return result;
}

}  // namespace baleen
