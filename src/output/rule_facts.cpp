#include "output/rule_facts.hpp"

#include "rules/rule_set.hpp"

namespace baleen {

RuleFacts facts_of(const RuleSet& rules) {
  const FieldSet& fields = rules.layout.fields;
  return {rules.flowbit_names, fields.has(Field::ja3_string) || fields.has(Field::ja3_hash), rules.flowint_names};
}

}  // namespace baleen
