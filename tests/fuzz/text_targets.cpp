#include "config/sections.hpp"
#include "config/yaml.hpp"
#include "fuzz/targets.hpp"
#include "modules/cipher/key_files.hpp"
#include "modules/classify/l7_syntax.hpp"
#include "modules/classify/protocol_files.hpp"
#include "modules/filter/host_names.hpp"
#include "modules/firewall/compiler.hpp"
#include "modules/firewall/policy_file.hpp"
#include "report/log_digest.hpp"
#include "rules/rule_set.hpp"
#include "rules/sets/dataset_file.hpp"
#include "support/scratch_folder.hpp"

// The other files that users hand over. An input's first byte says which kind it is.
namespace baleen::test {
namespace {

void read_configuration(const std::string& text) {
  config::Node root;
  config::merge_yaml_text(root, text, "fuzzed.yaml");
  config::read_settings(root, text.size() % 2 == 0);
  root.dump();
}

const ScratchFolder& text_files() {
  static const ScratchFolder folder;
  return folder;
}

void read_beside_rules(char kind, const std::string& text) {
  const ScratchFolder& folder = text_files();
  RuleSettings settings;
  settings.address_groups = {{"HOME_NET", "[10.0.0.0/8]"}};
  const std::string path = folder.write("fuzzed", text);
  if (kind == 't') settings.threshold_file = path;
  if (kind == 'c') settings.classification_file = path;
  if (kind == 'r') {
    settings.sets.reputation_categories = folder.write("categories", "1,bad,Bad hosts\n");
    settings.sets.reputation_files = {path};
  }
  compile_rules(
      {{"fixed.rules", rule(1, "alert ip", kind == 'r' ? "iprep:src,bad,>,9;" : "ttl:1; classtype:unknown;")}},
      settings);
}

void read_dataset(std::string_view text) {
  const u8 choice = take_byte(text);
  parse_dataset(text, "fuzzed",
                {static_cast<DatasetType>(choice % 6), static_cast<DatasetFormat::Syntax>(choice / 6 % 3), "a.b", "c"},
                {});
}

void check_text(std::string_view input) try {
  const auto kind = static_cast<char>(take_byte(input));
  if (kind == 'y') read_configuration(std::string{input});
  if (kind == 't' || kind == 'c' || kind == 'r') read_beside_rules(kind, std::string{input});
  if (kind == 'd') read_dataset(input);
  if (kind == 'f') firewall::compile(firewall::parse_policy(input, "fuzzed"));
  if (kind == 'p') read_protocols({text_files().write("fuzzed.pat", std::string{input})});
  if (kind == 's') cipher::read_salt_file(text_files().write("fuzzed.salt", std::string{input}));
  if (kind == 'h') {
    filter::with_host_addresses(std::string{input}, [](const std::string& name) {
      return std::vector<std::string>(name.size() % 3, "192.0.2.1");
    });
  }
  // Minimising a longer one takes seconds once it is instrumented.
  if (kind == 'l')
    compile_patterns(std::array{translate_l7_pattern(input.substr(0, 200))}, {.ignores_nul = true, .max_states = 64});
  for (LogDigest digest; kind == 'e' && !input.empty();) digest.add_line(take_part(input));
} catch (const Error&) {
  return;
}

}  // namespace

std::vector<FuzzTarget> text_targets() { return {{"texts", check_text}}; }

}  // namespace baleen::test
