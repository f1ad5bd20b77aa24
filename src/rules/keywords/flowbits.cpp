#include "rules/keywords/keyword_table.hpp"

namespace baleen {

void add_flowbits_keywords(KeywordTable& table) {
  table.add("flowbits", [](RuleDraft& draft, std::string_view value) {
    using enum Flowbit::Kind;
    const size_t comma = value.find(',');
    const std::string command = lowered(trimmed(value.substr(0, comma)));
    if (command == "noalert") {
      if (comma != std::string_view::npos) refuse("noalert takes no name");
      draft.info.silent = true;
      return;
    }
    DraftFlowbit flowbit{choose<Flowbit::Kind>(
        command, {{"isset", is_set}, {"isnotset", is_not_set}, {"set", set}, {"unset", unset}, {"toggle", toggle}})};
    const std::string_view names = comma == std::string_view::npos ? "" : trimmed(value.substr(comma + 1));
    for (const std::string_view name : flowbit.kind <= is_not_set ? split(names, '|') : std::vector{names}) {
      if (name.empty() || !split_word(name).second.empty()) refuse("{} needs a name without spaces", command);
      flowbit.names.emplace_back(name);
    }
    draft.rule.needs_flow = true;
    draft.flowbits.push_back(std::move(flowbit));
  });
}

}  // namespace baleen
