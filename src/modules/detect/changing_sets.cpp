#include "modules/detect/changing_sets.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "modules/detect/set_value_stage.hpp"
#include "rules/text_file.hpp"

namespace baleen {

void ChangingSets::use(const RuleSet& rules) {
  std::vector<Set> old_sets = std::exchange(sets_, {});
  const Image image{rules.bytes.data()};
  for (const ChangingSet& definition : rules.changing_sets) {
    const auto old = std::ranges::find_if(old_sets, [&](const Set& set) {
      return set.definition->is_changed_by_rules && set.definition->name == definition.name &&
             set.definition->type == definition.type;
    });
    if (old != old_sets.end() && definition.is_changed_by_rules) {
      sets_.push_back({&definition, std::move(old->reputations), old->added_bytes});
      continue;
    }
    const KeySet& keys = definition.at_start;
    const KeySetView view{image[keys.slots], image[keys.starts], image[keys.keys]};
    Set& set = sets_.emplace_back(Set{&definition});
    for (u32 entry = 0; entry < keys.values.count; ++entry)
      set.reputations.emplace(text_of(view.key(entry)), image[keys.values][entry]);
  }
}

bool ChangingSets::edit(const std::string& name, const std::string& key, bool add) {
  const auto set = std::ranges::find_if(
      sets_, [&](const Set& each) { return each.definition->is_changed_by_rules && each.definition->name == name; });
  if (set == sets_.end()) return false;
  if (add) set->reputations.emplace(key, 0);
  if (!add) set->reputations.erase(key);
  return true;
}

bool ChangingSets::Set::holds(const SetAccess& access, std::string_view key, Counts& counts) {
  constexpr u64 entry_overhead = 80;
  const u64 cost = key.size() + entry_overhead;
  if (access.kind == SetAccess::Kind::add) {
    if (!fits_dataset(key, definition->type) || reputations.contains(key)) return false;
    if (added_bytes + cost > most_added_bytes) {
      ++counts[Counter::dataset_full];
      return false;
    }
    added_bytes += cost;
    return reputations.emplace(key, 0).second;
  }
  if (access.kind == SetAccess::Kind::remove) {
    if (reputations.erase(std::string{key}) == 0) return false;
    added_bytes -= std::min(added_bytes, cost);
    return true;
  }
  const SetLookup& lookup = access.lookup;
  auto entry = reputations.find(key);
  for (size_t at = 0; lookup.takes_parents && entry == reputations.end() && at < key.size(); ++at) {
    if (key[at] == '.') entry = reputations.find(key.substr(at));
  }
  return (entry != reputations.end() && lookup.allowed.contains(entry->second)) != lookup.negated;
}

bool ChangingSets::apply(const RuleInfo& rule, Span<const u32> values, Counts& counts) {
  for (u32 number = 0; const SetAccess& access : rule.set_accesses) {
    const std::vector<std::string_view> keys = SetValues::numbered(values, number++);
    const auto holds = [&](std::string_view key) { return sets_[access.set].holds(access, key, counts); };
    // With no keys, the rule matched by the buffer's absence.
    if (!keys.empty() && std::ranges::none_of(keys, holds)) return false;
  }
  return true;
}

StagedFiles ChangingSets::stage() const {
  StagedFiles staged;
  for (const auto& [definition, reputations, added_bytes] : sets_) {
    if (definition->save_path.empty()) continue;
    const bool rated = std::ranges::any_of(reputations, [](const auto& entry) { return entry.second != 0; });
    std::string text;
    for (const auto& [key, reputation] : reputations)
      text += dataset_entry(key, definition->type) + (rated ? ',' + std::to_string(reputation) : "") + '\n';
    std::error_code ignored;  // writing names the cause
    create_directories(std::filesystem::path{definition->save_path}.parent_path(), ignored);
    staged.add(definition->save_path, text);
  }
  return staged;
}

std::vector<std::string> ChangingSets::save() const {
  StagedFiles staged = stage();
  staged.put_in_place();
  return staged.faults;
}

}  // namespace baleen
