#include "cli/file_clashes.hpp"

namespace baleen {
namespace {

using Path = std::filesystem::path;

// An input may be a folder, of which all files are read.
bool is_or_lies_in(const Path& output, const Path& input) {
  std::error_code absent;
  if (input.empty() || output == "/dev/null") return false;
  const bool is_among = exists(output, absent) && equivalent(canonical(output, absent).parent_path(), input, absent);
  return is_among || equivalent(output, input, absent) ||
         weakly_canonical(absolute(output), absent) == weakly_canonical(absolute(input), absent);
}

}  // namespace

void refuse_clashing_files(const Command& command) {
  const ChainRequest& chain = *command.chain;
  const Path& events = chain.outputs.events;
  std::vector<Path> outputs{chain.outputs.leaving, chain.outputs.dump,
                            events.empty() || events == "-" ? events : command.settings.output.folder / events};
  std::vector<Path> inputs = command.settings.rules.files;
  inputs.push_back(command.capture == "-" ? "/dev/stdin" : command.capture);
  // Only a module knows which of its options name files, so any that names one counts.
  for (const auto& [key, value] : chain.options) {
    std::error_code too_long;
    if (key == "encrypt.salt-file") {
      outputs.emplace_back(value);
    } else if (std::filesystem::is_regular_file(value, too_long)) {
      inputs.emplace_back(value);
    }
  }
  std::erase(outputs, Path{});
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    const auto is_hit = [&](const Path& other) { return is_or_lies_in(*output, other); };
    // A log is only added to, and is no capture.
    const bool is_log = output->filename() == events.filename() && is_directory(command.capture);
    if (*output != "-" && !is_log && std::ranges::any_of(inputs, is_hit))
      throw Error(output->string() + " is the input, and cannot be written to");
    if (std::any_of(outputs.begin(), output, is_hit)) throw Error(output->string() + " cannot take two outputs");
  }
}

}  // namespace baleen
