#include <algorithm>

#include "proto/dns/names.hpp"
#include "proto/tls/parser.hpp"
#include "rules/keywords/protocol_rules.hpp"

namespace baleen {
namespace {

constexpr BufferKind tls_version{Field::tls_version, AppProtocol::tls, direction::both, milestone::opening};

void add_version(DraftNumber& test, u64 version) {
  constexpr u64 tls_1_3 = 0x0304;
  test.ranges.push_back({version, version});
  if (version == tls_1_3) test.ranges.push_back({0x7f00, 0x7fff});  // its drafts
}

void add_number_keyword(KeywordTable& table, std::string_view name, BufferKind buffer, u64 highest) {
  table.add(name, [buffer, highest](RuleDraft& draft, std::string_view value) {
    DraftNumber test;
    test.ranges.push_back(parse_range(value, highest));
    draft.add_test_to(buffer, test);
  });
}

// By number, or by its name in IANA's registry.
void compile_response_code(RuleDraft& draft, std::string_view value) {
  static const std::vector<std::string_view> names = split(
      "noerror formerr servfail nxdomain notimp refused yxdomain yxrrset nxrrset notauth notzone dsotypeni - - - - "
      "badvers badkey badtime badmode badname badalg badtrunc badcookie",
      ' ');
  std::string_view name = value;
  DraftNumber test;
  test.negated = take_prefix(name, "!");
  const auto code = static_cast<u64>(std::ranges::find(names, lowered(name)) - names.begin());
  const bool is_named = code < names.size() && name != "-";
  test.negated = test.negated && is_named;
  test.ranges.push_back(is_named ? Range{code, code} : parse_range(value, 0xffff));
  draft.add_test_to({Field::dns_response_code, AppProtocol::dns, direction::both, milestone::opening}, test);
}

// By number or by name. A request's questions count, and a response's answers.
void compile_record_type(RuleDraft& draft, std::string_view value) {
  std::string_view name = value;
  const bool negated = take_prefix(name, "!");
  const std::optional<u16> type = dns::type_named(name);
  const Range range = type ? Range{*type, *type, max_u64, negated} : parse_range(value, 0xffff);
  draft.add_test_to({Field::dns_record_type, AppProtocol::dns, direction::both, milestone::opening, true},
                    number_in(range));
}

void compile_handshake_state(RuleDraft& draft, std::string_view value) {
  std::string list{unquoted(value)};
  std::ranges::replace(list, '|', ',');
  DraftNumber test;
  for (std::string_view name : split(list, ',')) {
    const bool negated = take_prefix(name, "!");
    const u64 type = choose<u8>(name, {{"client_hello", tls::handshake_type::client_hello},
                                       {"server_hello", tls::handshake_type::server_hello},
                                       {"client_keyx", 0},
                                       {"server_keyx", 0},
                                       {"unknown", 0}});
    if (negated || type == 0) throw Unsupported("only client_hello and server_hello are supported, without negation");
    test.ranges.push_back({type, type});
  }
  draft.add_test_to({Field::tls_hello_type, AppProtocol::tls, direction::both, milestone::opening}, test);
}

}  // namespace

void add_protocol_number_keywords(KeywordTable& table) {
  add_number_keyword(table, "dns.opcode", {Field::dns_opcode, AppProtocol::dns, direction::both, milestone::opening},
                     0xff);
  table.add("dns.rcode", compile_response_code);
  table.add("dns.rrtype", compile_record_type);
  table.add("ssl_state", compile_handshake_state);
  add_number_keyword(table, "tls.cert_chain_len",
                     {Field::tls_chain_length, AppProtocol::tls, direction::to_client, milestone::head}, max_u32);
  table.add("tls.version", [](RuleDraft& draft, std::string_view value) {
    value = unquoted(value);
    DraftNumber test;
    add_version(test, value.starts_with("0x")
                          ? parse_unsigned(value, 0xffff)
                          : choose<u64>(value, {{"1.0", 0x0301}, {"1.1", 0x0302}, {"1.2", 0x0303}, {"1.3", 0x0304}}));
    draft.add_test_to(tls_version, test);
  });
  table.add("ssl_version", [](RuleDraft& draft, std::string_view value) {
    DraftNumber test;
    for (std::string_view name : split(value, ',')) {
      test.negated = take_prefix(name, "!") || test.negated;  // one mark negates the whole list
      add_version(test, choose<u64>(name, {{"sslv2", 0x0002},
                                           {"sslv3", 0x0300},
                                           {"tls1.0", 0x0301},
                                           {"tls1.1", 0x0302},
                                           {"tls1.2", 0x0303},
                                           {"tls1.3", 0x0304}}));
    }
    draft.add_test_to(tls_version, test);
  });
}

}  // namespace baleen
