#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/chain_request.hpp"
#include "config/settings.hpp"
#include "hunt/hunt_settings.hpp"
#include "hunt/progress_file.hpp"
#include "replay/replay.hpp"

namespace baleen {

struct Command {
  enum class Kind : u8 { inspect, test_configuration, print_text, compare_logs, watch_links, replay, merge, report };

  Kind kind = Kind::inspect;
  std::vector<std::string> arguments;
  std::string text;                            // print_text: such as the help or the version
  std::vector<std::string> logs;               // compare_logs
  std::vector<std::filesystem::path> folders;  // merge and report
  std::filesystem::path target;                // the same
  std::vector<std::filesystem::path> captures;
  std::vector<std::filesystem::path> files_read;  // to make this command
  std::filesystem::path rule_cache;               // a folder; empty for none
  u32 verbosity = 0;
  u32 explained_sid = 0;  // 0: none
  u64 gpu_memory = 0;     // becomes the engine's budget if the GPU is chosen
  Settings settings;
  HuntSettings hunt;
  std::string recipe;  // all of the flags and the configuration that can change results
  ReplaySettings replay;
  std::optional<ChainRequest> chain;  // none if detection runs alone

  // Its evidence has then been begun, and may lie among the captures.
  bool goes_on_with_hunt() const { return hunt.resumes && exists(settings.output.folder / ProgressFile::name); }
  bool detects() const { return !chain || chain->layout.detects(); }
  bool uses_standard_output() const {
    return settings.output.uses_standard_output() || (chain && chain->uses_standard_output);
  }
};

// Reads the arguments (without the program's name) and the files that they name. Throws Error.
Command parse_command_line(const std::vector<std::string>& arguments);

}  // namespace baleen
