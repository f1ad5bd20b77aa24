#include "baleen/program.hpp"

#include <fmt/core.h>

#include <iostream>

#include "base/error.hpp"
#include "cli/alert_diff.hpp"
#include "cli/chain_run.hpp"
#include "cli/console.hpp"
#include "cli/inspect_captures.hpp"
#include "cli/rule_loading.hpp"
#include "hunt/merge.hpp"
#include "report/report.hpp"
#include "sensor/watch_links.hpp"

namespace baleen {
namespace {

// False if a shard could not read a capture.
bool merge_logs(const Command& command) {
  const MergeResult result = merge_shards(command.folders, command.target);
  console::say(fmt::format("Merged {} shards: {} alerts", command.folders.size(), result.alerts));
  for (const std::string& fault : result.faults) console::error(fault);
  return result.faults.empty();
}

void report_log(const Command& command) {
  const std::filesystem::path& log = command.folders.front();
  std::error_code absent;
  const std::filesystem::path beside = (is_directory(log, absent) ? log : log.parent_path()) / "report.html";
  const std::filesystem::path page = command.target.empty() ? beside : command.target;
  const ReportSummary summary = write_report(log, page);
  if (summary.unreadable_lines != 0)
    console::warn(fmt::format("{} lines of the log could not be read", summary.unreadable_lines));
  console::say(fmt::format("Wrote {}: {} alerts, {} of them listed", page.string(), summary.alerts, summary.listed));
}

// It has the exit statuses of diff(1).
int compare_logs(const Command& command) try {
  if (command.logs.size() != 2) throw Error("diff takes two logs, not " + std::to_string(command.logs.size()));
  return compare_alerts(command.logs[0], command.logs[1], command.verbosity > 0) ? 0 : 1;
} catch (const Error& error) {
  console::error(error.what());
  return 2;
}

// False if some packets were not sent.
bool send_capture(const Command& command) {
  const CaptureList captures = list_captures(command.captures);
  for (const std::string& notice : captures.notices) console::warn(notice);
  const ReplayResult result = replay(captures, command.replay);
  console::summarise_replay(result);
  return result.unsent == 0;
}

int run(const Command& command) {
  if (command.kind == Command::Kind::inspect) return inspect_captures(command) ? 0 : 1;
  if (command.kind == Command::Kind::watch_links) return watch_links(command) ? 0 : 1;
  if (command.kind == Command::Kind::replay) return send_capture(command) ? 0 : 1;
  if (command.kind == Command::Kind::compare_logs) return compare_logs(command);
  if (command.kind == Command::Kind::merge) return merge_logs(command) ? 0 : 1;
  if (command.kind == Command::Kind::print_text) {
    std::cout << command.text;
  } else if (command.kind == Command::Kind::report) {
    report_log(command);
  } else {
    review_rules(load_rules(command), command);
    if (command.chain)
      const chain::Chain tried{
          command.chain->layout, Backend::cpu, {0}, command.chain->options, command.chain->interfaces};
    console::say("The configuration and the rules were loaded");
  }
  return 0;
}

}  // namespace

int run_program(int argc, const char* const* argv) try {
  const Command command = parse_command_line({argv + 1, argv + argc});
  const int status = run(command);
  if (std::cout.flush()) return status;
  console::error("cannot write to standard output");
  return command.kind == Command::Kind::compare_logs ? 2 : 1;
} catch (const std::exception& error) {
  console::error(error.what());
  return 1;
}

}  // namespace baleen
