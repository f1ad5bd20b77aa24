#include "rules/keywords/keyword_table.hpp"

namespace baleen {
namespace {

std::string counter_name(std::string_view text) {
  if (text.empty() || !is_lower(to_lower(static_cast<u8>(text[0]))) || !split_word(text).second.empty())
    refuse("'{}' is not a name that starts with a letter and has no spaces", text);
  return std::string{text};
}

void compile_flowint(RuleDraft& draft, std::string_view value) {
  using Kind = Flowint::Kind;
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() < 2 || parts.size() > 3)
    refuse("it takes a name, and then isset, notset, or an operator and a value");
  DraftFlowint flowint{{choose<Kind>(parts[1], {{"isset", Kind::is_set},
                                                {"notset", Kind::is_not_set},
                                                {"isnotset", Kind::is_not_set},
                                                {"<", Kind::below},
                                                {"<=", Kind::at_most},
                                                {"==", Kind::equal},
                                                {"!=", Kind::unequal},
                                                {">=", Kind::at_least},
                                                {">", Kind::above},
                                                {"=", Kind::assign},
                                                {"+", Kind::add},
                                                {"-", Kind::subtract}})},
                       counter_name(parts[0])};
  if (flowint.operation.kind > Kind::is_not_set) {
    if (parts.size() < 3 || parts[2].empty()) refuse("{} needs a number or a name after it", parts[1]);
    flowint.operation.operand_is_counter = digit_value(static_cast<u8>(parts[2][0])) > 9;
    if (flowint.operation.operand_is_counter) {
      flowint.operand_name = counter_name(parts[2]);
    } else {
      flowint.operation.operand = static_cast<u32>(parse_unsigned(parts[2], max_u32));
    }
  }
  draft.rule.needs_flow = draft.rule.needs_flow || flowint.operation.is_test();
  draft.flowints.push_back(std::move(flowint));
}

}  // namespace

void add_flowint_keywords(KeywordTable& table) { table.add("flowint", compile_flowint); }

}  // namespace baleen
