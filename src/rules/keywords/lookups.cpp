#include <span>

#include "rules/keywords/keyword_table.hpp"
#include "rules/sets/countries.hpp"
#include "rules/sets/dataset_file.hpp"
#include "rules/sets/reputation_files.hpp"

namespace baleen {
namespace {

using Ends = AddressLookup::Ends;

// Suricata passes over options that it does not know. Its memcap and hashsize do not apply: a set gets the room it
// needs.
DraftSetLookup parse_set(const RuleDraft& draft, std::string_view name, std::span<const std::string_view> options) {
  if (draft.in_payload()) refuse("it needs a sticky buffer before it");
  if (name.empty() || !split_word(name).second.empty()) refuse("the set needs a name without spaces");
  DraftSetLookup lookup{.name = std::string{name}};
  for (const std::string_view option : options) {
    const auto [word, argument] = split_word(option);
    if (argument.empty() && !word.empty() && word != "remove_key") refuse("'{}' needs a value", word);
    if (!lookup.options.emplace(word, argument).second) refuse("'{}' is given twice", word);
  }
  const DatasetOptions& given = lookup.options;
  if (given.contains("type")) parse_dataset_format(given);
  if (given.contains("state") && (given.contains("load") || given.contains("save")))
    refuse("'state' cannot go with 'load' or 'save'");
  return lookup;
}

void compile_dataset(RuleDraft& draft, std::string_view value) {
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() < 2) refuse("it takes a command and a name, and then options");
  DraftSetLookup lookup = parse_set(draft, parts[1], std::span{parts}.subspan(2));
  const DatasetOptions& given = lookup.options;
  using enum SetAccess::Kind;
  lookup.kind =
      choose<SetAccess::Kind>(parts[0], {{"isset", test}, {"isnotset", test}, {"set", add}, {"unset", remove}});
  lookup.operation.negated = lowered(parts[0]) == "isnotset";
  lookup.operation.takes_parents = given.contains("match") && choose<bool>(given.at("match"), {{"subdomain", true}});
  if (lookup.operation.takes_parents && lookup.kind != test) refuse("'match subdomain' goes with isset or isnotset");
  if (given.contains("format") && lowered(given.at("format")) != "csv") {
    if (!given.contains("context_key")) refuse("the JSON formats need a context_key");
    if (lookup.kind != test || given.contains("save") || given.contains("state")) refuse("a JSON set can only be read");
  }
  draft.add_test(std::move(lookup));
}

void compile_datarep(RuleDraft& draft, std::string_view value) {
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() < 3) refuse("it takes a name, an operator and a value, and then options");
  DraftSetLookup lookup = parse_set(draft, parts[0], std::span{parts}.subspan(3));
  const u64 bound = parse_unsigned(parts[2], 0xffff);
  lookup.operation.allowed =
      choose<Range>(parts[1], {{">", {bound + 1}}, {"<", {bound, max_u64, max_u64, true}}, {"==", {bound, bound}}});
  draft.add_test(std::move(lookup));
}

std::optional<Ends> ends_named(std::string_view word) {
  static const std::map<std::string, Ends> names{{"src", Ends::source},
                                                 {"dst", Ends::destination},
                                                 {"dest", Ends::destination},
                                                 {"any", Ends::either},
                                                 {"both", Ends::both}};
  const auto found = names.find(lowered(word));
  return found == names.end() ? std::nullopt : std::optional{found->second};
}

void compile_reputation(RuleDraft& draft, std::string_view value) {
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() < 3 || parts.size() > 4 || parts[1].empty() || !ends_named(parts[0]))
    refuse("it takes src, dst, any or both, a category, and then isset, isnotset, or an operator and a value");
  DraftAddressLookup lookup{{.ends = *ends_named(parts[0])}, std::string{parts[1]}, {Range{}}};
  if (parts.size() == 3) {
    lookup.operation.wants_unlisted = choose<bool>(parts[2], {{"isset", false}, {"isnotset", true}});
  } else {
    parse_unsigned(parts[3], highest_reputation);
    lookup.ranges = {parse_range(fmt::format("{}{}", parts[2], parts[3]), 0xff)};
  }
  draft.step_tests.emplace_back(std::move(lookup));
}

void compile_geoip(RuleDraft& draft, std::string_view value) {
  std::vector<std::string_view> parts = split(unquoted(value), ',');
  DraftAddressLookup lookup;
  if (parts.size() > 1 && ends_named(parts[0])) {
    lookup.operation.ends = *ends_named(parts[0]);
    parts.erase(parts.begin());
  }
  lookup.operation.negated = take_prefix(parts[0], "!");  // one mark negates the whole list
  for (const std::string_view code : parts) {
    if (code.size() != 2) refuse("'{}' is not a country's code of two letters", code);
    lookup.ranges.push_back({country_number(code), country_number(code)});
  }
  draft.step_tests.emplace_back(std::move(lookup));
}

}  // namespace

void add_lookup_keywords(KeywordTable& table) {
  table.add("dataset", compile_dataset);
  table.add("datarep", compile_datarep);
  table.add("iprep", compile_reputation);
  table.add("geoip", compile_geoip);
}

}  // namespace baleen
