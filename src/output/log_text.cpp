#include "output/log_text.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <array>
#include <ctime>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "capture/record.hpp"

namespace baleen {
namespace {

// localtime_r takes a lock that all threads share, and alerts mostly come many to a second.
const std::tm& local_time(u64 time_us) {
  struct Known {
    std::time_t second = -1;
    std::tm parts{};
  };
  thread_local std::array<Known, 16> recent;
  const auto second = static_cast<std::time_t>(time_us / microseconds_per_second);
  Known& known = recent[second % recent.size()];
  if (std::exchange(known.second, second) != second) localtime_r(&second, &known.parts);
  return known.parts;
}

std::string time_text(u64 time_us, const char* before_fraction, const char* after_fraction) {
  std::array<char, 32> before{};
  std::array<char, 32> after{};
  std::strftime(before.data(), before.size(), before_fraction, &local_time(time_us));
  std::strftime(after.data(), after.size(), after_fraction, &local_time(time_us));
  return fmt::format("{}.{:06}{}", before.data(), time_us % microseconds_per_second, after.data());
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

std::string iso_time(u64 time_us) { return time_text(time_us, "%Y-%m-%dT%H:%M:%S", "%z"); }

std::string fast_time(u64 time_us) { return time_text(time_us, "%m/%d/%Y-%H:%M:%S", ""); }

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string base64(Bytes bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<u8*>(text.data()), bytes.data(), static_cast<int>(bytes.size())));
  return text;
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<u8>(c);
    if (byte < 0x20 || byte == 0x7f) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += c;
    }
  }
  return result;
}

}  // namespace baleen
