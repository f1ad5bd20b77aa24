#include "baleen/setup.hpp"

#include <arpa/inet.h>

#include "base/text.hpp"

namespace baleen {

std::string to_text(Address address, u32 ip_version) {
  const std::array<u64, 2> words{htobe64(address.high), htobe64(address.low)};
  const auto* bytes = reinterpret_cast<const u8*>(words.data());
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(ip_version == 4 ? AF_INET : AF_INET6, bytes + (ip_version == 4 ? 12 : 0), text.data(), text.size());
}

std::string Setup::option(const std::string& key, const std::string& fallback) {
  const std::vector<std::string> values = options(key);
  return values.empty() ? fallback : values.back();
}

std::string Setup::required_option(const std::string& key, const std::string& flag) {
  std::string value = option(key);
  if (value.empty())
    throw Error(module_name() + " needs " + (flag.empty() ? "--option " + module_name() + '.' + key + "=VALUE" : flag));
  return value;
}

u64 Setup::number(const std::string& key, u64 fallback, u64 highest) {
  const std::string text = option(key, std::to_string(fallback));
  const std::optional<u64> value = parse_number<u64>(text);
  if (!value || *value > highest)
    throw Error(module_name() + '.' + key + " takes a number up to " + std::to_string(highest) + ", not '" + text +
                "'");
  return *value;
}

bool Setup::flag(const std::string& key) {
  const std::string text = option(key, "no");
  if (text != "yes" && text != "no") throw Error(module_name() + '.' + key + " takes yes or no, not '" + text + "'");
  return text == "yes";
}

}  // namespace baleen
