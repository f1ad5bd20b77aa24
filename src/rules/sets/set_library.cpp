#include "rules/sets/set_library.hpp"

#include <algorithm>

#include "rules/sets/countries.hpp"
#include "rules/sets/magic_database.hpp"
#include "rules/sets/reputation_files.hpp"
#include "rules/text.hpp"

namespace baleen {

template <class T>
template <class Make>
const T& SetLibrary::Once<T>::get(const Make& make) {
  try {
    if (!value && fault.empty()) value = make();
  } catch (const Error& error) {
    fault = error.what();
  }
  if (!value) throw Error(fault);
  return *value;
}

void SetLibrary::survey(const RuleDraft& draft) {
  for (const DraftClause& clause : draft.clauses) {
    for (const BufferTest& test : clause.tests) {
      const auto* lookup = std::get_if<DraftSetLookup>(&test);
      if (lookup != nullptr && lookup->kind != SetAccess::Kind::test) changing_.insert(lookup->name);
    }
  }
}

void SetLibrary::link(RuleDraft& draft, const std::filesystem::path& rule_file) {
  link_tests(draft, draft.info, rule_file);
  if (!draft.request_half) return;
  link_tests(*draft.request_half, draft.info, rule_file);
  if (!draft.info.magic_file.empty()) throw Unsupported("file.magic is not supported in a rule with =>");
  if (!draft.info.contexts.empty() || !draft.info.set_accesses.empty())
    throw Unsupported("dataset: a set that changes or gives a context is not supported in a rule with =>");
}

void SetLibrary::link_tests(RuleDraft& draft, RuleInfo& info, const std::filesystem::path& rule_file) {
  for (DraftClause& clause : draft.clauses) {
    if (clause.tests_magic()) link_magic(clause, info);
    for (BufferTest& test : clause.tests) {
      auto* lookup = std::get_if<DraftSetLookup>(&test);
      if (lookup == nullptr) continue;
      link_dataset(*lookup, info, rule_file);
      if (!lookup->operation.deferred) continue;
      if (lookup->operation.has_context)
        throw Unsupported("dataset: a context is not supported from a set that changes");
      if (&test >= std::to_address(clause.own_tests().end()))
        throw Unsupported("dataset: a set that changes is not supported on base64_data");
    }
    for (const DraftTransform& transform : clause.transforms) {
      if (transform.kind == Transform::Kind::domain || transform.kind == Transform::Kind::public_suffix)
        link_public_suffixes();
    }
  }
  for (StepTest& test : draft.step_tests) {
    if (auto* lookup = std::get_if<DraftAddressLookup>(&test)) link_addresses(*lookup);
  }
}

void SetLibrary::link_dataset(DraftSetLookup& lookup, RuleInfo& info, const std::filesystem::path& rule_file) {
  try {
    check_writing(lookup.options);
    Definition& definition = define(lookup, rule_file);
    const Dataset& dataset = definition.dataset.get([&] { return load(lookup.name, definition); });
    if (lookup.operation.takes_parents && parse_dataset_type(definition.options["type"]) != DatasetType::string)
      refuse("'match subdomain' needs the type string");
    lookup.operation.keys = dataset.keys;
    const auto context_key = lookup.options.find("context_key");
    lookup.operation.has_context = dataset.contexts && context_key != lookup.options.end() && !lookup.operation.negated;
    if (lookup.operation.has_context) info.contexts.push_back({context_key->second, dataset.contexts});
    lookup.operation.deferred = changing_.contains(lookup.name);
    keep_on_host(lookup.name, definition, dataset);
    if (lookup.operation.deferred)
      info.set_accesses.push_back({lookup.kind, definition.place_on_host.value_or(0), lookup.operation});
  } catch (const Error& error) {
    refuse("the dataset {}: {}", lookup.name, error.what());
  }
}

// A state that no rule changes need not be written again.
void SetLibrary::keep_on_host(const std::string& name, Definition& definition, const Dataset& dataset) {
  const bool changes = changing_.contains(name);
  const DatasetOptions& options = definition.options;
  if (definition.place_on_host || (!changes && !options.contains("save"))) return;
  const auto file = options.find(options.contains("save") ? "save" : "state");
  definition.place_on_host = static_cast<u32>(rules_.changing_sets.size());
  rules_.changing_sets.push_back({name, parse_dataset_type(options.at("type")), dataset.keys,
                                  file == options.end() ? "" : (settings_.data_folder / file->second).string(),
                                  changes});
}

void SetLibrary::link_addresses(DraftAddressLookup& lookup) {
  if (lookup.category.empty()) {
    lookup.operation.map =
        countries_.get([&] { return write_countries(settings_.geoip_database, rules_.data_files, image_); });
    return;
  }
  const auto& categories =
      reputations_.get([&] { return write_reputations(settings_, rules_.data_files, rules_.notices, image_); });
  if (!categories.contains(lookup.category))
    refuse("iprep: {} has no category '{}'", settings_.reputation_categories.string(), lookup.category);
  lookup.operation.map = categories.at(lookup.category);
}

void SetLibrary::link_magic(const DraftClause& clause, RuleInfo& info) {
  const auto is_lookup = [](const BufferTest& test) { return std::holds_alternative<DraftSetLookup>(test); };
  if (!clause.transforms.empty() || clause.absence != Absence::fails || std::ranges::any_of(clause.tests, is_lookup))
    throw Unsupported("file.magic is not supported with transforms, absent or datasets");
  try {
    info.magic_file = magic_file_.get([&] {
      // libmagic adds the ending if it is left out.
      for (const char* ending : {"", ".mgc"}) rules_.data_files.is_readable(settings_.magic_file.string() + ending);
      const MagicDatabase usable{settings_.magic_file};
      return settings_.magic_file.string();
    });
  } catch (const Error& error) {
    throw Unsupported(fmt::format("file.magic: {}", error.what()));
  }
}

void SetLibrary::link_public_suffixes() {
  if (!public_suffixes_.empty()) return;
  const std::filesystem::path& path = settings_.public_suffix_list;
  if (!rules_.data_files.is_readable(path)) {
    throw Unsupported(fmt::format("domain and tld are not supported without {}, which is in the package publicsuffix",
                                  path.string()));
  }
  public_suffixes_ = write_public_suffixes(rules_.data_files.read_text(path, "public suffix list"), image_);
}

void SetLibrary::check_writing(const DatasetOptions& options) const {
  for (const auto& [option, value] : options) {
    if (option != "save" && option != "state") continue;
    if (!settings_.rules_may_write) refuse("datasets.rules.allow-write forbids '{}'", option);
    const std::filesystem::path path{value};
    if (!settings_.rules_may_write_anywhere && (path.is_absolute() || std::count(path.begin(), path.end(), "..") > 0))
      refuse("{} is outside the data folder, and datasets.rules.allow-absolute-filenames is off", value);
  }
}

SetLibrary::Definition& SetLibrary::define(const DraftSetLookup& lookup, const std::filesystem::path& rule_file) {
  auto known = definitions_.find(lookup.name);
  if (known == definitions_.end()) {
    std::string key = lookup.name;
    std::ranges::replace(key, '_', '-');  // as in every key of the configuration
    const auto declared = settings_.datasets.find(key);
    Definition fresh = declared == settings_.datasets.end() ? Definition{lookup.options, rule_file.parent_path()}
                                                            : Definition{declared->second, settings_.data_folder};
    if (!fresh.options.contains("type")) refuse("no earlier rule and no setting gives its type");
    known = definitions_.emplace(lookup.name, std::move(fresh)).first;
  }
  const DatasetOptions& first = known->second.options;
  for (const auto& [option, value] : lookup.options) {
    const bool names_file = option == "load" || option == "state" || option == "save";
    if (option == "type" ? parse_dataset_type(value) != parse_dataset_type(first.at(option))
                         : names_file && !(first.contains(option) && first.at(option) == value)) {
      refuse("it was defined without '{} {}'", option, value);
    }
  }
  return known->second;
}

// A file to load is looked for beside the rules, in the data folder, and in the working one. A state may not exist yet.
SetLibrary::Dataset SetLibrary::load(const std::string& set_name, const Definition& definition) {
  const DatasetOptions& options = definition.options;
  const DatasetFormat format = parse_dataset_format(options);
  DataFiles& files = rules_.data_files;
  std::filesystem::path path;
  if (options.contains("load")) {
    const std::filesystem::path name = options.at("load");
    const std::array places{definition.rule_folder / name, settings_.data_folder / name, name};
    const auto found = std::ranges::find_if(places, [&](const auto& place) { return files.is_readable(place); });
    path = found == places.end() ? places.front() : *found;
  } else if (options.contains("state")) {
    const std::filesystem::path state = settings_.data_folder / options.at("state");
    // One that is barred must not count as empty, since it would be replaced.
    if (std::error_code absent; files.is_readable(state) || is_regular_file(state, absent)) path = state;
  }
  const auto edits = settings_.edits.find(set_name);
  DatasetEntries entries = parse_dataset(path.empty() ? "" : files.read_text(path, "file"), path, format,
                                         edits == settings_.edits.end() ? DatasetEdits{} : edits->second);
  rules_.dataset_types[set_name] = format.type;
  if (entries.keyless > 0) {
    const std::string cause =
        fmt::format("{}: {} entries have no string at '{}'", path.string(), entries.keyless, format.value_key);
    if (entries.contexts.empty()) throw Error(cause);
    rules_.notices.push_back(cause + ", and are not used");
  }
  const bool has_contexts = format.syntax != DatasetFormat::Syntax::lines;
  return {entries.keys.write(image_),
          has_contexts ? std::make_shared<SetContexts>(std::move(entries.contexts)) : nullptr};
}

}  // namespace baleen
