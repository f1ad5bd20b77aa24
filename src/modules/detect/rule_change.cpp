#include "modules/detect/rule_change.hpp"

#include "exec/executor.hpp"
#include "modules/detect/transaction_halves.hpp"

namespace baleen {
namespace {

std::vector<std::string> transactional_rules(const RuleSet& rules) {
  std::vector<std::string> names;
  for (const u32 index : Image{rules.bytes.data()}[rules.layout.rule_of_pair]) {
    const RuleInfo& rule = rules.infos[index];
    names.push_back(std::to_string(rule.gid) + ':' + std::to_string(rule.sid) + ':' + std::to_string(rule.revision));
  }
  return names;
}

void append_numbers(const std::vector<std::string>& old_names, const std::vector<std::string>& new_names,
                    std::vector<u32>& numbers) {
  std::map<std::string_view, u32> by_name;
  for (u32 number = 0; const std::string& name : new_names) by_name[name] = number++;
  for (const std::string& name : old_names)
    numbers.push_back(by_name.contains(name) ? by_name[name] : RuleChange::gone);
}

}  // namespace

u64 RuleState::bytes_per_flow(const RuleImage& rules) {
  return rules.variable_words() * sizeof(u32) + rules.rule_of_pair.count * sizeof(TransactionHalves);
}

RuleState::RuleState(Backend backend, u32 flow_capacity, const RuleImage& rules)
    : variables{backend, u64{flow_capacity} * rules.variable_words() * sizeof(u32)},
      halves{backend, u64{flow_capacity} * rules.rule_of_pair.count * sizeof(TransactionHalves)} {}

RuleChange::RuleChange(const PlacedRules& old_rules, const PlacedRules& new_rules, const std::vector<Seat>& seats)
    : rules{new_rules} {
  const RuleSet& before = old_rules.source();
  const RuleSet& after = new_rules.source();
  if (before.flowbit_names == after.flowbit_names && before.flowint_names == after.flowint_names &&
      transactional_rules(before) == transactional_rules(after))
    return;
  std::vector<u32> numbers;
  append_numbers(before.flowbit_names, after.flowbit_names, numbers);
  append_numbers(before.flowint_names, after.flowint_names, numbers);
  append_numbers(transactional_rules(before), transactional_rules(after), numbers);
  const auto bits = static_cast<u32>(before.flowbit_names.size());
  const auto counters = static_cast<u32>(before.flowint_names.size());
  for (const Seat& seat : seats) {
    select_card(rules.backend(), seat.card);
    Memory memory = Executor{rules.backend()}.upload(
        {reinterpret_cast<const u8*>(numbers.data()), static_cast<u32>(numbers.size() * sizeof(u32))});
    const Span<const u32> all{reinterpret_cast<const u32*>(memory.data()), static_cast<u32>(numbers.size())};
    lanes.push_back({{rules.backend(), seat.flow_capacity, after.layout},
                     std::move(memory),
                     {all.first(bits), all.slice(bits, counters), all.from(bits + counters)}});
  }
}

}  // namespace baleen
