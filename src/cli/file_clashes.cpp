#include "cli/file_clashes.hpp"

#include "capture/capture_list.hpp"
#include "hunt/shard_journal.hpp"
#include "modules/cipher/key_files.hpp"
#include "modules/classify/protocol_files.hpp"

namespace baleen {
namespace {

using Path = std::filesystem::path;

bool is_same_file(const Path& output, const Path& other) {
  std::error_code absent;
  if (other.empty() || output == "/dev/null") return false;
  if (equivalent(output, other, absent)) return true;
  const Path resolved = weakly_canonical(absolute(output), absent);  // empty if a folder on its way is barred
  return !resolved.empty() && resolved == weakly_canonical(absolute(other), absent);
}

bool lies_in(const Path& output, const Path& folder) {
  std::error_code absent;
  if (!exists(output, absent)) return false;
  for (Path above = canonical(output, absent); above.has_relative_path();) {
    above = above.parent_path();
    if (equivalent(above, folder, absent)) return true;
  }
  return false;
}

bool is_capture(const Path& file) try { return !list_captures(file).captures.empty(); } catch (const Error&) {
  return false;
}

std::vector<Path> inputs_of(const Command& command) {
  const RuleSettings& rules = command.settings.rules;
  std::vector<Path> inputs{rules.threshold_file,      rules.classification_file, rules.sets.reputation_categories,
                           rules.sets.geoip_database, rules.sets.magic_file,     rules.sets.public_suffix_list};
  for (const std::vector<Path>* files : {&command.files_read, &rules.files, &rules.sets.reputation_files})
    inputs.insert(inputs.end(), files->begin(), files->end());
  for (const Path& capture : command.captures) inputs.push_back(capture == "-" ? "/dev/stdin" : capture);
  return inputs;
}

// Only a module knows which of its options name files, so any that names one counts.
void add_files_of_chain(const Command& command, std::vector<Path>& inputs, std::vector<Path>& outputs) {
  const ChainRequest& chain = *command.chain;
  outputs = {chain.outputs.leaving, chain.outputs.dump};
  std::vector<Path> salts;  // the one that is named may also be the one beside the capture
  for (const auto& [key, value] : chain.options) {
    std::error_code too_long;
    if (key == "encrypt.salt-file" || key == "encrypt.capture") {
      const Path salt = key == "encrypt.capture" ? cipher::salt_file_beside(value) : value;
      if (salts.empty() || !is_same_file(salt, salts.front())) salts.push_back(salt);
    } else if (key == "decrypt.capture") {
      const Path salt = cipher::salt_file_beside(value);
      if (exists(salt, too_long)) inputs.push_back(salt);
    } else if (key == "classify.patterns" && std::filesystem::is_directory(value, too_long)) {
      std::ranges::copy(list_pattern_folder(value), std::back_inserter(inputs));
    } else if (std::filesystem::is_regular_file(value, too_long)) {
      inputs.emplace_back(value);
    }
  }
  outputs.insert(outputs.end(), salts.begin(), salts.end());
  std::erase(outputs, Path{});
}

bool is_among(const Path& output, std::span<const Path> files) {
  return std::ranges::any_of(files, [&](const Path& file) { return is_same_file(output, file); });
}

// A log or a dataset may lie in a folder that is read.
void refuse_if_read(const Path& file, const std::vector<Path>& inputs, const std::vector<Path>& captures) {
  if (std::error_code absent; !is_regular_file(file, absent)) return;
  const auto holds_it = [&](const Path& folder) { return lies_in(file, folder); };
  if (is_among(file, inputs) || (std::ranges::any_of(captures, holds_it) && is_capture(file))) refuse_input(file);
}

}  // namespace

void refuse_input(const Path& output) {
  throw Error(output.lexically_normal().string() + " is the input, and cannot be written to");
}

void refuse_clashing_files(const Command& command, const FilesOfRules& rules) {
  std::vector<Path> inputs = inputs_of(command);
  inputs.insert(inputs.end(), rules.texts.begin(), rules.texts.end());
  std::vector<Path> outputs;
  std::vector<Path> logs = command.settings.output.log_paths();  // they may share a file
  if (command.hunt.shard) logs.push_back(command.settings.output.folder / ShardJournal::name);
  if (command.chain) {
    add_files_of_chain(command, inputs, outputs);
    if (const Path& events = command.chain->outputs.events; !events.empty())
      logs.push_back(events == "-" ? events : command.settings.output.folder / events);
  }
  // A dataset may be saved to where one was loaded from.
  for (const Path& dataset : rules.saved) refuse_if_read(dataset, inputs, command.captures);
  inputs.insert(inputs.end(), rules.data.begin(), rules.data.end());

  for (const Path& log : logs) refuse_if_read(log, inputs, command.captures);
  const Path& evidence = command.hunt.evidence;
  if (!evidence.empty()) outputs.push_back(evidence);
  for (const Path& output : outputs) {
    const bool may_lie_in_input = output == evidence && command.goes_on_with_hunt();
    const auto holds_it = [&](const Path& folder) { return lies_in(output, folder); };
    if (output != "-" && (is_among(output, inputs) || (!may_lie_in_input && std::ranges::any_of(inputs, holds_it))))
      refuse_input(output);
  }
  outputs.insert(outputs.end(), rules.saved.begin(), rules.saved.end());
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (is_among(*output, {outputs.begin(), output}) || is_among(*output, logs))
      throw Error(output->string() + " cannot take two outputs");
  }
}

}  // namespace baleen
