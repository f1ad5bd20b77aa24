#include <algorithm>

#include "rules/keywords/protocol_rules.hpp"
#include "rules/rule_protocols.hpp"

namespace baleen {
namespace {

// All protocols that are not parsed look alike, so none of them can be named, and neither can `failed`.
void compile_app_protocol(RuleDraft& draft, std::string_view value) {
  const bool negated = take_prefix(value, "!");
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() > 2 || parts[0].empty()) refuse("it takes a protocol, and then a mode");
  const Field field = parts.size() == 1 ? Field::app_protocol
                                        : choose<Field>(parts[1], {{"final", Field::app_protocol},
                                                                   {"direction", Field::app_protocol},
                                                                   {"either", Field::app_protocol},
                                                                   {"original", Field::first_app_protocol},
                                                                   {"to_server", Field::count},
                                                                   {"to_client", Field::count}});
  const std::string name = lowered(parts[0]);
  const ProtocolSet protocols = name == "unknown" ? AppProtocol::unknown : protocols_named(name);
  if (protocols.empty() && name != "failed" && std::ranges::count(protocols_not_parsed(), name) == 0)
    refuse("'{}' is not a protocol", parts[0]);
  if (protocols.empty() || field == Field::count) throw Unsupported(fmt::format("{} is not supported", value));
  if (negated && name == "unknown") refuse("unknown cannot be negated");
  DraftNumber test{{}, negated};
  for (u64 code = 0; code < app_protocol_count; ++code) {
    if (protocols.has(static_cast<AppProtocol>(code))) test.ranges.push_back({code, code});
  }
  if (negated) test.ranges.push_back({0, 0});  // a negation waits until some protocol has been settled on
  draft.add_test_to({field}, test);
}

}  // namespace

void add_app_protocol_keywords(KeywordTable& table) { table.add("app-layer-protocol", compile_app_protocol); }

// A rule that asks for nothing else is tried once for each side of a flow, as its protocol becomes known.
void plan_app_protocol_tests(RuleDraft& draft) {
  if (!draft.uses("app-layer-protocol")) return;
  if (!draft.rule.protocols.empty())
    refuse("app-layer-protocol cannot go with a protocol in the header, or with its keywords");
  const auto only_sets = [](const DraftFlowbit& flowbit) { return flowbit.kind == Flowbit::Kind::set; };
  const auto tests_protocol = [](const DraftClause& clause) {
    return clause.buffer.field == Field::app_protocol || clause.buffer.field == Field::first_app_protocol;
  };
  if (!std::ranges::all_of(draft.clauses, tests_protocol) || !draft.step_tests.empty() || draft.uses("flow") ||
      !std::ranges::all_of(draft.flowbits, only_sets))
    return;
  if (std::get<DraftNumber>(draft.clauses.front().tests.front()).ranges[0].low ==
      static_cast<u64>(AppProtocol::unknown))
    return;
  const auto current =
      std::ranges::find(draft.clauses, Field::app_protocol, [](const auto& own) { return own.buffer.field; });
  if (current == draft.clauses.end()) {
    draft.clauses.push_back({{Field::new_app_protocol}, {}, {BufferSize{}}});
  } else {
    current->buffer.field = Field::new_app_protocol;
  }
  draft.rule.acts_on_flow = true;
}

}  // namespace baleen
