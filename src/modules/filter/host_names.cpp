#include "modules/filter/host_names.hpp"

#include <netdb.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "decode/link.hpp"
#include "modules/filter/pcap_compiler.hpp"

namespace baleen::filter {
namespace {

// What a name stands for at some place in an expression. Qualifiers last: `ip host a or b` has two IPv4 hosts.
enum class NameRole : u8 { other, host, ipv4_host, ipv6_host };

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<u8>(letter)) != 0 || std::string_view{"-_.:\\"}.find(letter) != std::string::npos;
}

bool is_direction(std::string_view token) { return token == "src" || token == "dst"; }

bool is_connective(std::string_view token) {
  return token == "and" || token == "or" || token == "not" || token == "&&" || token == "||" || token == "!";
}

// A word, a run of & or |, or any other letter.
std::string_view first_token(std::string_view text) {
  if (text.starts_with("&&") || text.starts_with("||")) return text.substr(0, 2);
  return text.substr(0, greater<size_t>(std::ranges::find_if_not(text, is_word_letter) - text.begin(), 1));
}

NameRole role_after(std::string_view protocol) {
  if (protocol == "ip" || protocol == "arp" || protocol == "rarp") return NameRole::ipv4_host;
  if (protocol == "ip6") return NameRole::ipv6_host;
  return protocol.empty() || protocol == "(" || is_connective(protocol) ? NameRole::host : NameRole::other;
}

bool may_be_name(std::string_view token) {
  return token.find(':') == std::string::npos &&
         std::ranges::any_of(token, [](char letter) { return std::isalpha(static_cast<u8>(letter)) != 0; });
}

// Only libpcap knows its keywords. It quotes a name that is no protocol's, where a keyword is a syntax error.
bool is_name(std::string_view token, const std::string& name) {
  const Compiled probe =
      compile_for_file("ether proto " + std::string{token}, link_type::ethernet, std::endian::little);
  return probe.refusal.find("'" + name + "'") != std::string::npos;
}

std::string alternatives(const std::string& name, const std::vector<std::string>& addresses, NameRole role) {
  std::string list;
  for (const std::string& address : addresses) {
    const NameRole own = address.find(':') == std::string::npos ? NameRole::ipv4_host : NameRole::ipv6_host;
    if (role == NameRole::host || role == own) list += (list.empty() ? "(" : " or ") + address;
  }
  if (list.empty()) throw Error("unknown host '" + name + (addresses.empty() ? "'" : "' for this version of IP"));
  return list + ")";
}

}  // namespace

std::vector<std::string> look_up_host(const std::string& name) {
  const addrinfo wanted{.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(name.c_str(), nullptr, &wanted, &found) != 0) return {};
  std::vector<std::string> addresses;
  for (const addrinfo* item = found; item != nullptr; item = item->ai_next) {
    char text[NI_MAXHOST] = {};
    if (getnameinfo(item->ai_addr, item->ai_addrlen, text, sizeof text, nullptr, 0, NI_NUMERICHOST) == 0)
      addresses.emplace_back(text, std::strcspn(text, "%"));  // without the zone of a link-local address
  }
  freeaddrinfo(found);
  return addresses;
}

std::string with_host_addresses(const std::string& expression, const HostLookup& look_up) {
  std::map<std::string, std::vector<std::string>> known;
  std::vector<NameRole> roles{NameRole::other};  // one more inside each parenthesis
  std::string_view previous;
  std::string_view before_previous;
  std::string result;
  for (std::string_view rest = expression; !rest.empty();) {
    const std::string_view token = first_token(rest);
    rest.remove_prefix(token.size());
    std::string spelling{token};
    if (token == "(") {
      roles.push_back(roles.back());
    } else if (token == ")" && roles.size() > 1) {
      roles.pop_back();
    } else if (token == "host" || is_direction(token)) {
      const bool goes_on = is_direction(previous) || (is_connective(previous) && is_direction(before_previous));
      if (!goes_on) roles.back() = role_after(previous);
    } else if (roles.back() != NameRole::other && may_be_name(token) && !is_connective(token)) {
      if (const std::string name{token.substr(token.starts_with('\\') ? 1 : 0)}; is_name(token, name)) {
        if (!known.contains(name)) known[name] = look_up(name);
        spelling = alternatives(name, known[name], roles.back());
      } else {
        roles.back() = NameRole::other;
      }
    }
    result += spelling;
    if (std::isspace(static_cast<u8>(token[0])) == 0) before_previous = std::exchange(previous, token);
  }
  return result;
}

}  // namespace baleen::filter
