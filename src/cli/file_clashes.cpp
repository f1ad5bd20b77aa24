#include "cli/file_clashes.hpp"

#include "capture/capture_list.hpp"

namespace baleen {
namespace {

using Path = std::filesystem::path;

bool is_same_file(const Path& output, const Path& other) {
  std::error_code absent;
  if (other.empty() || output == "/dev/null") return false;
  return equivalent(output, other, absent) ||
         weakly_canonical(absolute(output), absent) == weakly_canonical(absolute(other), absent);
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

std::vector<Path> logs_of(const Command& command) {
  const OutputSettings& output = command.settings.output;
  std::vector<Path> logs;
  for (const EveSettings& eve : output.eve) logs.push_back(output.folder / eve.file.path);
  for (const LogFileSettings& fast : output.fast) logs.push_back(output.folder / fast.path);
  return logs;
}

// Only a module knows which of its options name files, so any that names one counts.
void add_files_of_chain(const Command& command, std::vector<Path>& inputs, std::vector<Path>& outputs) {
  const ChainRequest& chain = *command.chain;
  outputs = {chain.outputs.leaving, chain.outputs.dump};
  for (const auto& [key, value] : chain.options) {
    std::error_code too_long;
    if (key == "encrypt.salt-file") {
      outputs.emplace_back(value);
    } else if (key != "encrypt.capture" && std::filesystem::is_regular_file(value, too_long)) {
      inputs.emplace_back(value);
    }
  }
  std::erase(outputs, Path{});
}

}  // namespace

void refuse_clashing_files(const Command& command, std::vector<Path> inputs) {
  std::ranges::copy(command.settings.rules.files, std::back_inserter(inputs));
  for (const Path& capture : command.captures) inputs.push_back(capture == "-" ? "/dev/stdin" : capture);
  std::vector<Path> outputs;
  std::vector<Path> logs = logs_of(command);
  if (command.chain) {
    add_files_of_chain(command, inputs, outputs);
    if (const Path& events = command.chain->outputs.events; !events.empty())
      logs.push_back(events == "-" ? events : command.settings.output.folder / events);
  }
  const auto refuse_input = [](const Path& output) {
    throw Error(output.lexically_normal().string() + " is the input, and cannot be written to");
  };
  const auto is_read = [&](const Path& file) {
    return std::ranges::any_of(
        command.captures, [&](const Path& capture) { return is_same_file(file, capture) || lies_in(file, capture); });
  };
  if (const Path& evidence = command.hunt.evidence; command.goes_on_with_hunt()) {
    if (std::ranges::any_of(inputs,
                            [&](const Path& input) { return !evidence.empty() && is_same_file(evidence, input); }))
      refuse_input(evidence);
  } else if (!evidence.empty()) {
    outputs.push_back(evidence);
  }
  // Logs may share a file, and may lie in a folder that is read.
  for (const Path& log : logs) {
    if (std::error_code absent; !is_regular_file(log, absent)) continue;
    if (std::ranges::any_of(inputs, [&](const Path& input) { return is_same_file(log, input); }) ||
        (is_read(log) && is_capture(log)))
      refuse_input(log);
  }
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    const auto is_same = [&](const Path& other) { return is_same_file(*output, other); };
    const auto is_hit = [&](const Path& input) { return is_same(input) || lies_in(*output, input); };
    if (*output != "-" && std::ranges::any_of(inputs, is_hit)) refuse_input(*output);
    if (std::any_of(outputs.begin(), output, is_same) || std::ranges::any_of(logs, is_same))
      throw Error(output->string() + " cannot take two outputs");
  }
}

}  // namespace baleen
