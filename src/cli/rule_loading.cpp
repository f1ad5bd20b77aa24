#include "cli/rule_loading.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "cli/file_clashes.hpp"
#include "rules/rule_cache.hpp"

namespace baleen {
namespace {

FilesOfRules files_of(const std::vector<RuleText>& texts, const RuleSet& rules) {
  FilesOfRules files;
  for (const RuleText& text : texts) files.texts.emplace_back(text.file);
  for (const auto& [path, digest] : rules.data_files.digests) {
    if (!digest.empty()) files.data.emplace_back(path);
  }
  for (const ChangingSet& set : rules.changing_sets) {
    if (!set.save_path.empty()) files.saved.emplace_back(set.save_path);
  }
  return files;
}

}  // namespace

LoadedRuleSet load_rules(const Command& command) {
  RuleSettings settings = command.settings.rules;
  settings.trusts_checksums = command.settings.engine.checksums == ChecksumPolicy::ignore;
  const std::vector<RuleText> texts = read_rule_files(settings);
  LoadedRuleSet loaded;
  for (const RuleText& own : texts) loaded.text_hash = hash_word(loaded.text_hash, std::hash<std::string>{}(own.text));
  std::optional<RuleCacheEntry> entry;
  const auto use_cache = [&](const auto& action) {
    try {
      action();
    } catch (const Error& error) {
      loaded.cache_fault = error.what();
    }
  };
  if (!command.rule_cache.empty() && !texts.empty())
    use_cache([&] { entry.emplace(command.rule_cache, texts, settings); });
  std::optional<RuleSet> cached = entry ? entry->load() : std::nullopt;
  loaded.from_cache = cached.has_value();
  loaded.rules = cached ? std::move(*cached) : compile_rules(texts, settings);
  if (entry && !loaded.from_cache) use_cache([&] { entry->store(loaded.rules); });
  refuse_clashing_files(command, files_of(texts, loaded.rules));
  return loaded;
}

void review_rules(const LoadedRuleSet& loaded, const Command& command) {
  const RuleSet& rules = loaded.rules;
  const bool testing = command.kind == Command::Kind::test_configuration;
  for (const std::string& notice : command.settings.notices) console::warn(notice);
  if (!command.detects()) return;
  if (!loaded.cache_fault.empty()) console::warn("the compiled rules are not cached: " + loaded.cache_fault);
  if (loaded.from_cache && command.verbosity > 0)
    console::say("The compiled rules were read from " + command.rule_cache.string());
  for (const std::string& notice : rules.notices) console::warn(notice);
  console::describe_rules(rules, testing || command.verbosity > 0);
  if (rules.infos.empty()) console::warn("no rules are loaded, so nothing can alert; -S names a rule file");
  const OutputSettings& output = command.settings.output;
  if (!rules.infos.empty() && output.fast.empty() && std::ranges::none_of(output.eve, &EveSettings::alerts))
    console::warn("no log takes alerts; `outputs` has no enabled fast, and no enabled eve-log with the type alert");
  const auto stores_files = [](const RuleInfo& rule) { return rule.files_to_store.scope != FileRequest::Scope::none; };
  if (!output.file_store && std::ranges::any_of(rules.infos, stores_files))
    console::warn("some rules have filestore, but no file-store is enabled, so no file is kept");
  if ((testing || command.settings.rule_errors_fatal) && std::ranges::any_of(rules.skipped, &SkippedRule::invalid)) {
    throw Error("some rules are invalid");
  }
}

}  // namespace baleen
