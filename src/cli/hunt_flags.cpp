#include "cli/hunt_flags.hpp"

#include "capture/capture_list.hpp"
#include "cli/flag_kinds.hpp"

namespace baleen {
namespace {

Shard parse_shard(const std::string& text) {
  constexpr u32 most_shards = 1'000'000;
  std::string_view rest = text;
  const std::optional<u32> index = parse_number<u32>(trimmed(take_until(rest, '/')));
  const std::optional<u32> count = parse_number<u32>(trimmed(rest));
  if (!index || !count || *index >= *count)
    throw CLI::ValidationError{"--shard", "takes I/N with I from 0 to N-1, such as 0/4, not '" + text + "'"};
  if (*count > most_shards)
    throw CLI::ValidationError{"--shard", "takes at most " + std::to_string(most_shards) + " shards"};
  return {*index, *count};
}

}  // namespace

void HuntFlags::add_to(CLI::App& app) {
  const std::string group = "Hunting";
  app.add_flag("--independent", settings.is_independent, "Inspect each capture on its own, and not as one timeline")
      ->group(group);
  app.add_flag("--resume", settings.resumes, "Go on with the hunt that was interrupted in the log folder")
      ->group(group);
  app.add_option("--checkpoint-every", settings.checkpoint_batches, "Note the progress after so many batches")
      ->type_name("N")
      ->transform(whole_number(1, max_u32))
      ->group(group);
  app.add_option_function<std::string>(
         "--shard", [this](const std::string& text) { settings.shard = parse_shard(text); },
         "Take share I of N of the flows, or of independent captures")
      ->option_text("I/N")
      ->group(group);
  add_path(app, "--evidence", settings.evidence, "Write the flows that alerted to this pcapng file")->group(group);
  app.add_flag("--pcap-file-recursive")->description("No effect: subfolders are always read")->group(group);
}

void HuntFlags::add_commands(CLI::App& app) {
  CLI::App* merge = app.add_subcommand("merge", "Join the logs of all shards into those of one run");
  merge->option_defaults()->group("Options");
  merge->add_option("folders", logs, "The log folder of each shard")->option_text("PATH ...")->take_all()->required();
  add_path(*merge, "-l", target, "Write the logs into this folder")->required();
  merge->callback([this] { merges = true; });

  CLI::App* report = app.add_subcommand("report", "Write a web page about the alerts of a log");
  report->option_defaults()->group("Options");
  report->add_option("log", logs, "A folder that holds eve.json, or that file")
      ->option_text("PATH")
      ->expected(1)
      ->required();
  add_path(*report, "-o", target, "Write the page here, and not to report.html beside the log");
  report->callback([this] { reports = true; });
}

std::string HuntFlags::any_given() const {
  if (settings.is_independent) return "--independent";
  if (settings.resumes) return "--resume";
  if (settings.checkpoint_batches) return "--checkpoint-every";
  if (settings.shard) return "--shard";
  return settings.evidence.empty() ? "" : "--evidence";
}

void repeat_capture_flag(std::vector<std::string>& arguments) {
  std::vector<std::string> repeated;
  for (const std::string& argument : arguments) {
    std::error_code absent;
    const bool follows_capture = repeated.size() >= 2 && repeated[repeated.size() - 2] == "-r";
    if (follows_capture && !argument.starts_with('-') &&
        (std::filesystem::exists(argument, absent) || is_named_like_a_capture(argument)))
      repeated.emplace_back("-r");
    repeated.push_back(argument);
  }
  arguments = std::move(repeated);
}

}  // namespace baleen
