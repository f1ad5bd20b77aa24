#include <algorithm>
#include <array>

#include "proto/tls/validity.hpp"
#include "rules/keywords/protocol_rules.hpp"

namespace baleen {
namespace {

BufferKind of_server_certificate(Field field) {
  return {field, AppProtocol::tls, direction::to_client, milestone::head};
}

// Any leading part of 2017-01-31 12:00:00, or else seconds since 1970.
u64 parse_moment(std::string_view text) {
  std::string spaced{trimmed(text)};
  std::ranges::replace_if(spaced, [](char c) { return c == '-' || c == 'T' || c == ':'; }, ' ');
  const std::vector<std::string_view> parts = split(spaced, ' ');
  if (parts.size() == 1 && spaced.size() != 4) return tls::unix_epoch + parse_unsigned(spaced, tls::unix_epoch);
  tls::CivilTime time;
  const std::array members{&time.year, &time.month, &time.day, &time.hour, &time.minute, &time.second};
  for (size_t i = 0; i < parts.size() && i < members.size(); ++i)
    *members[i] = static_cast<u32>(parse_unsigned(parts[i], 9999));
  if (parts.size() > members.size() || !time.is_valid()) refuse("'{}' is not a time such as 2017-01-31T12:00:00", text);
  return tls::moment_of(time);
}

Range parse_moments(std::string_view text) {
  if (const size_t mark = text.find("<>"); mark != std::string_view::npos) {
    const Range range{parse_moment(text.substr(0, mark)), parse_moment(text.substr(mark + 2))};
    if (range.low > range.high) refuse("the range ends before it starts");
    return range;
  }
  if (take_prefix(text, "<")) return {0, parse_moment(text) - 1};
  if (take_prefix(text, ">")) return {parse_moment(text) + 1};
  return {parse_moment(text), parse_moment(text)};
}

}  // namespace

void add_certificate_time_keywords(KeywordTable& table) {
  const auto add_bound = [&](std::string_view name, Field field) {
    table.add(name, [field](RuleDraft& draft, std::string_view value) {
      draft.add_test_to(of_server_certificate(field), number_in(parse_moments(unquoted(value))));
    });
  };
  const auto add_standing = [&](std::string_view name, tls::Standing standing) {
    table.add_flag(name, [code = static_cast<u64>(standing)](RuleDraft& draft) {
      draft.add_test_to(of_server_certificate(Field::tls_standing), number_in({code, code}));
    });
  };
  add_bound("tls_cert_notbefore", Field::tls_not_before);
  add_bound("tls_cert_notafter", Field::tls_not_after);
  add_standing("tls_cert_expired", tls::Standing::expired);
  add_standing("tls_cert_valid", tls::Standing::valid);
}

}  // namespace baleen
