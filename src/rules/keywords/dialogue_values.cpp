#include <algorithm>

#include "proto/dcerpc/fields.hpp"
#include "proto/ftp/fields.hpp"
#include "proto/http2/names.hpp"
#include "proto/krb5/names.hpp"
#include "rules/keywords/protocol_rules.hpp"

// The keywords of dialogues whose values have a syntax of their own.
namespace baleen {
namespace {

constexpr BufferKind of_calls(Field field, u8 from = milestone::head) {
  return {field, rpc_carriers, direction::both, from};
}

// A UUID, and then perhaps a test of the major version and `any_frag`. Without that, as in Suricata, its bind
// has to be marked as a first fragment.
void compile_interface(RuleDraft& draft, std::string_view value) {
  const std::vector<std::string_view> parts = split(unquoted(value), ',');
  std::string digits{parts[0]};
  std::erase(digits, '-');
  if (digits.size() != 32) refuse("'{}' is not a UUID", parts[0]);
  DraftContent uuid;
  uuid.pattern = parse_hex(digits);
  uuid.operation.bounded = true;
  uuid.operation.span = {dcerpc::major_version_at};
  draft.add_test_to(of_calls(Field::rpc_interface), uuid);
  if (std::ranges::count(parts, "any_frag") == 0)
    draft.add_test_to(of_calls(Field::rpc_interface), ByteTest{{{dcerpc::was_first_fragment_at}, {1}}, {1}});
  for (std::string_view part : std::span{parts}.subspan(1)) {
    if (part == "any_frag") continue;
    const Range range = parse_range(part, 0xffff);
    const auto test = [&](ByteTest::Comparison comparison, u64 version) {
      draft.add_test_to(of_calls(Field::rpc_interface), ByteTest{{{dcerpc::major_version_at}, {2}},
                                                                 {static_cast<i64>(std::min<u64>(version, 0xffff))},
                                                                 comparison,
                                                                 range.negated});
    };
    if (range.mask != max_u64 || (range.negated && range.low != range.high))
      refuse("'{}' is neither any_frag nor a test of the version, such as =1", part);
    test(range.negated ? ByteTest::Comparison::equal : ByteTest::Comparison::at_least, range.low);
    if (!range.negated) test(ByteTest::Comparison::at_most, range.high);
  }
}

// Numbers and ranges, with their ends.
void compile_operations(RuleDraft& draft, std::string_view value) {
  DraftNumber test;
  for (const std::string_view part : split(unquoted(value), ',')) {
    const std::vector<std::string_view> ends = split(part, '-');
    if (ends.size() > 2) refuse("'{}' is neither a number nor a range", part);
    test.ranges.push_back({parse_unsigned(ends.front(), 0xffff), parse_unsigned(ends.back(), 0xffff)});
    if (test.ranges.back().high < test.ranges.back().low) refuse("the range {} runs backwards", part);
  }
  draft.add_test_to(of_calls(Field::rpc_operation), test);
}

std::optional<u64> number_named(std::span<const NamedNumber> names, std::string_view name) {
  const auto found = std::ranges::find(names, lowered(name), [](const NamedNumber& own) { return lowered(own.name); });
  return found == names.end() ? std::nullopt : std::optional<u64>{found->number};
}

// A setting's name, and then perhaps a range. The field has the setting's number above its value.
void compile_setting(RuleDraft& draft, std::string_view value) {
  const size_t name_size = std::min(value.find_first_of(" <>=!"), value.size());
  const std::optional<u64> setting = number_named(http2::setting_names, value.substr(0, name_size));
  if (!setting) refuse("'{}' is not a setting of HTTP/2", value.substr(0, name_size));
  const std::string_view test = trimmed(value.substr(name_size));
  Range range = test.empty() ? Range{} : parse_range(test, max_u32);
  range.mask &= max_u32;
  const BufferKind settings{http2::field::setting, AppProtocol::http2, direction::both, milestone::body, true};
  draft.clauses.push_back({settings, {}, {number_in({*setting << 32, *setting << 32 | max_u32}), number_in(range)}});
  draft.require_protocols(AppProtocol::http2);
}

// `weak`, `!weak`, or a list of names and numbers.
void compile_ticket_encryption(RuleDraft& draft, std::string_view value) {
  DraftNumber test;
  if (value == "weak" || value == "!weak") {
    for (const NamedNumber& known : krb5::encryption_names) {
      if (krb5::is_strong(known.number)) test.ranges.push_back({known.number, known.number});
    }
    test.negated = value == "weak";
  } else {
    for (std::string_view part : split(value, ',')) {
      const bool is_negative = take_prefix(part, "-");
      const u64 number = number_named(krb5::encryption_names, part).value_or(max_u64);
      const auto type = static_cast<u32>(number != max_u64 ? number : parse_unsigned(part, max_u32));
      test.ranges.push_back({is_negative ? 0 - type : type, is_negative ? 0 - type : type});
    }
  }
  draft.add_test_to({krb5::field::ticket_encryption, AppProtocol::krb5, direction::to_client, milestone::head}, test);
}

}  // namespace

void add_dialogue_value_keywords(KeywordTable& table) {
  for (const std::string prefix : {"dcerpc.", "dce_"}) {
    table.add(prefix + "iface", compile_interface);
    table.add(prefix + "opnum", compile_operations);
    table.add_flag(prefix + "stub_data",
                   [](RuleDraft& draft) { draft.select_buffer(of_calls(Field::rpc_stub, milestone::body)); });
  }
  table.add("http2.settings", compile_setting);
  table.add("krb5.ticket_encryption", compile_ticket_encryption);
  table.add_flag("ftpbounce", [](RuleDraft& draft) {
    draft.add_test_to({ftp::field::bounce, AppProtocol::ftp, direction::to_server, milestone::opening}, BufferSize{});
  });
}

}  // namespace baleen
