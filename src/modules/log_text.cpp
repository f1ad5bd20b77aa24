#include "modules/log_text.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <array>
#include <bit>
#include <charconv>
#include <ctime>
#include <map>
#include <utility>

#include "base/json_writer.hpp"
#include "base/utf8.hpp"
#include "capture/record.hpp"

namespace baleen {
namespace {

// A time as the logs spell it, with zeros for its fraction.
struct SpeltSecond {
  std::time_t second = -1;
  ShortText text;
  size_t fraction_end = 0;
};

// localtime_r takes a lock that all threads share, and events mostly come many to a second.
using RecentSeconds = std::array<SpeltSecond, 128>;

ShortText time_text(u64 time_us, const char* format, RecentSeconds& recent) {
  const auto second = static_cast<std::time_t>(time_us / microseconds_per_second);
  SpeltSecond& known = recent[second % recent.size()];
  if (std::exchange(known.second, second) != second) {
    std::tm parts{};
    localtime_r(&second, &parts);
    known.text.size = std::strftime(known.text.letters.data(), known.text.letters.size(), format, &parts);
    known.fraction_end = known.text.view().find('.') + 7;
  }
  ShortText text = known.text;
  size_t at = known.fraction_end;
  for (u64 rest = time_us % microseconds_per_second; rest != 0; rest /= 10)
    text.letters[--at] = static_cast<char>('0' + rest % 10);
  return text;
}

std::string with_stray_bytes_spelt(std::string whole) {
  if (is_utf8(bytes_of(whole))) return whole;
  std::string result;
  for (std::string_view text = whole; !text.empty();) {
    const auto lead = static_cast<u8>(text.front());
    const std::string_view character = text.substr(0, std::max(1, std::countl_one(lead)));
    const bool is_whole = is_utf8(bytes_of(character));
    result += is_whole ? std::string{character} : fmt::format("\\x{:02x}", lead);
    text.remove_prefix(is_whole ? character.size() : 1);
  }
  return result;
}

}  // namespace

ShortText address_text(Address address, u8 ip_version) {
  ShortText text;
  char* end = text.letters.data();
  for (u32 i = 0; ip_version == 4 && i < 4; ++i) {
    end = std::to_chars(end, end + 3, address.low >> (24 - 8 * i) & 0xff).ptr;
    *end++ = '.';
  }
  for (u32 i = 0; ip_version != 4 && i < 32; ++i) {
    *end++ = hex_digits[(i < 16 ? address.high : address.low) >> (60 - i % 16 * 4) & 0x0f];
    if (i % 4 == 3) *end++ = ':';
  }
  text.size = end - text.letters.data() - 1;
  return text;
}

std::string protocol_name(u8 protocol) {
  static const std::map<u8, std::string> names{
      {1, "ICMP"}, {2, "IGMP"}, {4, "IP-in-IP"},   {6, "TCP"},   {17, "UDP"},   {41, "IPv6"}, {47, "GRE"},
      {50, "ESP"}, {51, "AH"},  {58, "IPv6-ICMP"}, {103, "PIM"}, {112, "VRRP"}, {132, "SCTP"}};
  const auto name = names.find(protocol);
  return name == names.end() ? std::to_string(protocol) : name->second;
}

ShortText iso_time(u64 time_us) {
  thread_local RecentSeconds recent;
  return time_text(time_us, "%Y-%m-%dT%H:%M:%S.000000%z", recent);
}

ShortText fast_time(u64 time_us) {
  thread_local RecentSeconds recent;
  return time_text(time_us, "%m/%d/%Y-%H:%M:%S.000000", recent);
}

std::string json_string(std::string_view text) {
  JsonWriter out;
  out.text(bytes_of(with_stray_bytes_spelt(std::string{text})));
  return std::string{out.written().substr(0, out.written().size() - 1)};  // without its comma
}

std::string base64(Bytes bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<u8*>(text.data()), bytes.data(), static_cast<int>(bytes.size())));
  return text;
}

std::string printable(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<u8>(text[at]);
    // U+0080 to U+009F are controls too.
    const auto starts_control = [&](size_t i) {
      return i + 1 < text.size() && text[i] == '\xc2' && static_cast<u8>(text[i + 1]) / 0x20 == 4;
    };
    if (byte < 0x20 || byte == 0x7f || starts_control(at) || (at > 0 && starts_control(at - 1))) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += text[at];
    }
  }
  return with_stray_bytes_spelt(std::move(result));
}

}  // namespace baleen
