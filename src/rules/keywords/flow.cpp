#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

void apply_flow_option(RuleDraft& draft, const std::string& option) {
  using enum FlowCondition::Kind;
  Rule& rule = draft.rule;
  if (option == "to_server" || option == "from_client") {
    rule.directions &= direction::to_server;
  } else if (option == "to_client" || option == "from_server") {
    rule.directions &= direction::to_client;
  } else if (option == "only_stream") {
    rule.on_stream = rule.only_stream = true;
  } else if (option == "no_stream") {
    rule.on_payload = true;
  } else {
    draft.step_tests.emplace_back(
        FlowCondition{choose<FlowCondition::Kind>(option, {{"stateless", any_state},
                                                           {"established", established},
                                                           {"not_established", not_established},
                                                           {"only_frag", from_fragments},
                                                           {"no_frag", not_from_fragments}})});
  }
  if (rule.directions == 0) refuse("it names both directions");
}

}  // namespace

void add_flow_keywords(KeywordTable& table) {
  table.add("flow", [](RuleDraft& draft, std::string_view value) {
    for (const std::string_view option : split(value, ',')) apply_flow_option(draft, lowered(option));
  });
  table.add("stream_size", [](RuleDraft& draft, std::string_view value) {
    using Sides = StreamSize::Sides;
    const std::vector<std::string_view> parts = split(value, ',');
    if (parts.size() != 3) refuse("it takes a side, an operator and a size");
    const auto sides = choose<Sides>(parts[0], {{"client", Sides::only_client},
                                                {"server", Sides::only_server},
                                                {"both", Sides::both},
                                                {"either", Sides::either}});
    draft.step_tests.emplace_back(StreamSize{sides, parse_range(fmt::format("{}{}", parts[1], parts[2]), max_u32)});
  });
}

}  // namespace baleen
