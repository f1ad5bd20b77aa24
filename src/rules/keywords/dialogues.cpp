#include "proto/description.hpp"
#include "rules/keywords/protocol_rules.hpp"

namespace baleen {
namespace {

Range parse_named(const DialogueKeyword& keyword, std::string_view value) {
  std::string_view name = unquoted(value);
  const bool negated = take_prefix(name, "!");
  std::string names;
  for (const auto& [number, known] : keyword.values) {
    if (lowered(known) == lowered(name)) return {number, number, max_u64, negated};
    names.append(names.empty() ? "" : ", ").append(known);
  }
  if (keyword.kind == DialogueKeyword::Kind::name) refuse("'{}' is not one of {}", name, names);
  return parse_range(unquoted(value), max_u32);
}

void add_dialogue_keyword(KeywordTable& table, AppProtocol protocol, const DialogueKeyword& keyword) {
  using enum DialogueKeyword::Kind;
  const BufferKind kind{keyword.field, protocol, keyword.directions, keyword.milestone, keyword.kind != buffer};
  for (const std::string_view name : split(keyword.names, ' ')) {
    if (keyword.kind == buffer || keyword.kind == repeating_buffer) {
      table.add_flag(name, [kind](RuleDraft& draft) { draft.select_buffer(kind); });
    } else if (keyword.kind != frame) {
      table.add(name, [kind, &keyword](RuleDraft& draft, std::string_view value) {
        draft.add_test_to(kind, number_in(parse_named(keyword, value)));
      });
    }
  }
}

}  // namespace

// Those that their protocols' descriptions list.
void add_dialogue_keywords(KeywordTable& table) {
  for (const AppProtocol protocol : dialogues()) {
    for (const DialogueKeyword& keyword : describe(protocol).keywords) add_dialogue_keyword(table, protocol, keyword);
  }
}

}  // namespace baleen
