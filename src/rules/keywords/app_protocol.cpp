#include <algorithm>

#include "rules/keywords/protocol_rules.hpp"
#include "rules/rule_protocols.hpp"

namespace baleen {
namespace {

// All protocols that are not parsed look alike, so none of them can be named, and neither can `failed`.
void compile_app_protocol(RuleDraft& draft, std::string_view value) {
  static const std::map<std::string, AppProtocol> known{{"http", AppProtocol::http},
                                                        {"http1", AppProtocol::http},
                                                        {"dns", AppProtocol::dns},
                                                        {"tls", AppProtocol::tls},
                                                        {"unknown", AppProtocol::unknown}};
  const bool negated = take_prefix(value, "!");
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() > 2 || parts[0].empty()) refuse("it takes a protocol, and then a mode");
  const bool by_flow = parts.size() == 1 || choose<bool>(parts[1], {{"final", true},
                                                                    {"direction", true},
                                                                    {"either", true},
                                                                    {"original", false},
                                                                    {"to_server", false},
                                                                    {"to_client", false}});
  const auto protocol = known.find(lowered(parts[0]));
  if (protocol == known.end() && lowered(parts[0]) != "failed" &&
      std::ranges::count(protocols_not_parsed(), lowered(parts[0])) == 0)
    refuse("'{}' is not a protocol", parts[0]);
  if (protocol == known.end() || !by_flow) throw Unsupported(fmt::format("{} is not supported", value));
  if (negated && protocol->second == AppProtocol::unknown) refuse("unknown cannot be negated");
  const auto code = static_cast<u64>(protocol->second);
  // A negation waits until some protocol has been settled on.
  draft.add_test_to({Field::app_protocol},
                    negated ? FieldNumber{{Range{code, code}, Range{0, 0}}, 2, true} : number_in({code, code}));
}

}  // namespace

void add_app_protocol_keywords(KeywordTable& table) { table.add("app-layer-protocol", compile_app_protocol); }

// A rule that asks for nothing else is tried once for each side of a flow, as its protocol becomes known.
void plan_app_protocol_tests(RuleDraft& draft) {
  if (!draft.uses("app-layer-protocol")) return;
  if (draft.rule.app_protocol != AppProtocol::unknown)
    refuse("app-layer-protocol cannot go with a protocol in the header, or with its keywords");
  const auto only_sets = [](const DraftFlowbit& flowbit) { return flowbit.kind == Flowbit::Kind::set; };
  if (draft.clauses.size() > 1 || !draft.step_tests.empty() || draft.uses("flow") ||
      !std::ranges::all_of(draft.flowbits, only_sets))
    return;
  DraftClause& clause = draft.clauses.front();
  if (std::get<FieldNumber>(clause.tests.front()).ranges[0].low == static_cast<u64>(AppProtocol::unknown)) return;
  clause.buffer.field = Field::new_app_protocol;
  draft.rule.acts_on_flow = true;
}

}  // namespace baleen
