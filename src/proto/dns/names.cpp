#include "proto/dns/names.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace baleen::dns {
namespace {

using NamedType = std::pair<u16, std::string_view>;

// From IANA's registry.
constexpr NamedType dns_types[] = {
    {1, "A"},      {2, "NS"},     {3, "MD"},      {4, "MF"},       {5, "CNAME"},    {6, "SOA"},
    {7, "MB"},     {8, "MG"},     {9, "MR"},      {10, "NULL"},    {11, "WKS"},     {12, "PTR"},
    {13, "HINFO"}, {14, "MINFO"}, {15, "MX"},     {16, "TXT"},     {17, "RP"},      {18, "AFSDB"},
    {19, "X25"},   {20, "ISDN"},  {21, "RT"},     {22, "NSAP"},    {23, "NSAPPTR"}, {24, "SIG"},
    {25, "KEY"},   {26, "PX"},    {27, "GPOS"},   {28, "AAAA"},    {29, "LOC"},     {30, "NXT"},
    {33, "SRV"},   {34, "ATMA"},  {35, "NAPTR"},  {36, "KX"},      {37, "CERT"},    {38, "A6"},
    {39, "DNAME"}, {41, "OPT"},   {42, "APL"},    {43, "DS"},      {44, "SSHFP"},   {45, "IPSECKEY"},
    {46, "RRSIG"}, {47, "NSEC"},  {48, "DNSKEY"}, {49, "DHCID"},   {50, "NSEC3"},   {51, "NSEC3PARAM"},
    {52, "TLSA"},  {55, "HIP"},   {59, "CDS"},    {60, "CDNSKEY"}, {65, "HTTPS"},   {99, "SPF"},
    {249, "TKEY"}, {250, "TSIG"}, {254, "MAILA"}, {255, "ANY"},    {256, "URI"}};

}  // namespace

std::string type_name(u16 type) {
  const auto* known = std::ranges::find(dns_types, type, &NamedType::first);
  return known == std::end(dns_types) ? std::to_string(type) : std::string{known->second};
}

std::string response_code_name(u8 code) {
  static constexpr std::string_view names[] = {"NOERROR",  "FORMERR", "SERVFAIL", "NXDOMAIN", "NOTIMP", "REFUSED",
                                               "YXDOMAIN", "YXRRSET", "NXRRSET",  "NOTAUTH",  "NOTZONE"};
  return code < std::size(names) ? std::string{names[code]} : std::to_string(code);
}

std::optional<u16> type_named(std::string_view name) {
  for (const auto& [type, known] : dns_types) {
    if (equal_nocase(bytes_of(known), bytes_of(name))) return type;
  }
  return std::nullopt;
}

}  // namespace baleen::dns
