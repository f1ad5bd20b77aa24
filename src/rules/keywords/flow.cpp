#include <algorithm>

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
  } else if (option.starts_with("to_") || option.starts_with("from_")) {
    refuse("'{}' is not one of to_server, to_client, from_server, from_client", option);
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

void compile_flow(RuleDraft& draft, std::string_view value) {
  const std::string text = lowered(value);
  const std::vector<std::string_view> options = split(text, ',');
  for (const std::string_view option : options) apply_flow_option(draft, std::string{option});
  for (const std::string_view rivals : {"established not_established stateless", "only_frag no_frag",
                                        "only_stream no_stream", "to_server from_client to_client from_server"}) {
    const std::vector<std::string_view> names = split(rivals, ' ');
    if (std::ranges::count_if(options, [&](std::string_view option) { return std::ranges::count(names, option) > 0; }) >
        1)
      draft.forbid(fmt::format("it takes only one of: {}", rivals));
  }
}

void add_flow_number(RuleDraft& draft, FlowNumber::Source source, FlowNumber::Ways ways, std::string_view range) {
  draft.step_tests.emplace_back(
      FlowNumber{source, ways, parse_range(range, source == FlowNumber::Source::bytes ? max_u64 : max_u32)});
  draft.rule.on_payload = true;
}

void add_flow_counter(KeywordTable& table, const std::string& name, FlowNumber::Source source) {
  using Ways = FlowNumber::Ways;
  table.add(name, [source](RuleDraft& draft, std::string_view value) {
    const std::vector<std::string_view> parts = split(value, ',');
    if (parts.size() != 2) refuse("it takes a direction and a range");
    const auto ways = choose<Ways>(
        parts[0],
        {{"toserver", Ways::to_server}, {"toclient", Ways::to_client}, {"either", Ways::either}, {"both", Ways::both}});
    add_flow_number(draft, source, ways, parts[1]);
  });
  for (const Ways ways : {Ways::to_server, Ways::to_client}) {
    table.add(name + (ways == Ways::to_server ? "_toserver" : "_toclient"),
              [=](RuleDraft& draft, std::string_view value) { add_flow_number(draft, source, ways, value); });
  }
}

}  // namespace

void add_flow_keywords(KeywordTable& table) {
  table.add("flow", compile_flow);
  table.add_flag("bypass", [](RuleDraft& draft) { draft.info.bypasses = true; });
  table.add("flow.age", [](RuleDraft& draft, std::string_view value) {
    add_flow_number(draft, FlowNumber::Source::age, FlowNumber::Ways::both, value);
  });
  add_flow_counter(table, "flow.pkts", FlowNumber::Source::packets);
  add_flow_counter(table, "flow.bytes", FlowNumber::Source::bytes);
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
