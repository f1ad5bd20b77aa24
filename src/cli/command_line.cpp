#include "cli/command_line.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/chain_flags.hpp"
#include "cli/compatibility.hpp"
#include "cli/file_clashes.hpp"
#include "cli/flag_kinds.hpp"
#include "cli/hunt_flags.hpp"
#include "cli/live_flags.hpp"
#include "config/size.hpp"
#include "config/sources.hpp"
#include "rules/rule_cache.hpp"

namespace baleen {
namespace {

// suricata-update takes the first version number that it sees for the one to fetch rules for.
constexpr const char* version_text = "Suricata 8.0 compatible: Baleen " BALEEN_VERSION "\n";

// It reads these lines too, and leaves out JA3 rules unless it finds that feature.
constexpr const char* build_text = "This is Suricata version 8.0.8 compatible: Baleen " BALEEN_VERSION R"(
Features: HAVE_NSS HAVE_JA3
  --prefix /usr
  --sysconfdir /etc
  --localstatedir /var
  --datarootdir /usr/share
)";

// The flags as they were typed; an empty text or a zero stands for one that was not.
struct Flags {
  config::Sources sources;
  LiveFlags live;
  ChainFlags chain;
  HuntFlags hunt;
  ReplaySettings replay;
  std::vector<std::string> logs;
  std::vector<std::filesystem::path> captures;
  std::string replayed;
  std::string log_folder;
  std::vector<std::string> only_rules;
  std::vector<std::string> more_rules;
  std::string checksums;
  std::string runmode;
  std::string backend;
  std::string gpus;
  u32 threads = 0;
  u32 gpu_lanes = 0;
  u32 explained_sid = 0;
  u64 batch_size = 0;
  u64 gpu_memory = 0;
  u64 cpu_memory = 0;
  u64 fails_after = 0;
  int verbosity = 0;
  bool test = false;
  bool prevention = false;
  bool rule_errors_fatal = false;
  bool profile = false;
  bool no_rule_cache = false;
  bool version = false;
  bool build_info = false;
  bool dump_config = false;
  bool list_keywords = false;
  bool compatibility = false;
  bool compares = false;
  bool lists_all_flows = false;
};

void add_suricata_flags(CLI::App& app, Flags& flags) {
  add_path(app, "-r", flags.captures, "Read these captures or folders; - is standard input");
  add_path(app, "-S", flags.only_rules, "Load these rules in place of the configured ones");
  add_path(app, "-s", flags.more_rules, "Load these rules as well");
  add_path(app, "-l", flags.log_folder, "Write the logs into this folder")->take_last();
  add_path(app, "-c", flags.sources.file, "Read this suricata.yaml in place of the stock values")->take_last();
  add_path(app, "--include", flags.sources.includes, "Read this configuration file as well");
  app.add_option("--set", flags.sources.assignments, "Override one setting")
      ->option_text("KEY=VALUE")
      ->allow_extra_args(false);
  add_choice(app, "-k", flags.checksums, {"all", "none"}, "Which checksums to validate");
  add_choice(app, "--runmode", flags.runmode, {"single", "autofp", "workers"}, "single means one thread");
  app.add_flag("--simulate-ips", flags.prevention, "Inspect as an inline sensor would, and let drop take effect");
  app.add_flag("--init-errors-fatal", flags.rule_errors_fatal, "Fail if a rule is invalid");
  app.add_flag("--no-random")->description("No effect: results never depend on chance");
  app.add_flag("-T", flags.test, "Load the configuration and the rules, then exit");
  app.add_flag("-v", flags.verbosity, "Say more; may be repeated");
  app.add_flag("-V,--version", flags.version, "Print the version");
  app.add_flag("--build-info", flags.build_info, "Print what suricata-update asks about the installation");
  app.add_flag("--list-keywords", flags.list_keywords, "Print the keywords that rules can use");
  app.add_flag("--dump-config", flags.dump_config, "Print the configuration, a key on each line");
}

void add_baleen_flags(CLI::App& app, Flags& flags) {
  const auto count = whole_number(1, EngineSettings::most_threads);
  const auto batch =
      number_within(parse_size, EngineSettings::smallest_batch, EngineSettings::largest_batch, "a size from 4K to 1G");
  const auto memory = number_within(parse_size, mib, max_u64, "a size such as 512M or 4G");

  app.option_defaults()->group("Baleen's own options")->take_last();
  add_choice(app, "--backend", flags.backend, {"auto", "gpu", "cpu"}, "Where to run; gpu fails if there is none");
  app.add_option("--threads", flags.threads, "CPU lanes, or the threads that feed the GPU")
      ->type_name("N")
      ->transform(count);
  app.add_option("--gpus", flags.gpus, "The cards to use, numbered from 0; all by default")
      ->option_text("all|N,N...")
      ->default_val("all");
  app.add_option("--gpu-lanes", flags.gpu_lanes, "Lanes on each GPU")->type_name("N")->transform(count);
  app.add_option("--batch-size", flags.batch_size, "Bytes of capture in a batch")->type_name("BYTES")->transform(batch);
  app.add_option("--gpu-memory", flags.gpu_memory, "Memory to use on each GPU")->type_name("BYTES")->transform(memory);
  app.add_option("--cpu-memory", flags.cpu_memory, "Memory to use for batches and flows on the CPU")
      ->type_name("BYTES")
      ->transform(memory);
  app.add_flag("--no-rule-cache", flags.no_rule_cache, "Neither read nor write the cache of compiled rules");
  app.add_option("--explain", flags.explained_sid, "Say why this rule did not alert; runs on the CPU")
      ->type_name("SID")
      ->transform(number_within(parse_number<u64>, 1, max_u32, "a rule's sid"));
  app.add_flag("--compatibility", flags.compatibility, "Print the status of each keyword, protocol and setting");
  app.add_flag("--profile", flags.profile, "Print the time that each stage took");
  app.add_option("--inject-fault", flags.fails_after, "Rehearse a GPU's failure after so many packets")
      ->type_name("N")
      ->transform(number_within(parse_number<u64>, 1, max_u64, "a number of packets"));
}

void add_other_commands(CLI::App& app, Flags& flags) {
  add_replay_command(app, flags.replayed, flags.replay);
  flags.hunt.add_commands(app);
  CLI::App* diff = app.add_subcommand("diff", "Show the alerts on which two EVE logs disagree");
  diff->add_option("logs", flags.logs, "Two files, or folders that hold eve.json")->take_all();
  diff->callback([&flags] { flags.compares = true; });
  diff->add_flag("-v", flags.lists_all_flows, "List every flow");
}

// getopt accepts any beginning of a long flag that fits no other.
std::string completed(const CLI::App& app, const std::string& argument) {
  if (!argument.starts_with("--")) return argument;
  const std::string typed = argument.substr(2, argument.find('=') - 2);
  std::vector<std::string> fitting;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      if (name.starts_with(typed)) fitting.push_back(name);
    }
  }
  return fitting.size() == 1 ? "--" + fitting.front() + argument.substr(2 + typed.size()) : argument;
}

// Returns the help, the version or the like if that is all that is asked for.
std::optional<std::string> read_flags(std::vector<std::string> arguments, Flags& flags) {
  flags.chain.take_command(arguments);
  if (flags.chain.command().empty()) repeat_capture_flag(arguments);
  CLI::App app{"Baleen: intrusion detection on the GPU, with Suricata's rules, flags and logs.", "baleen"};
  app.get_formatter()->column_width(35);
  add_suricata_flags(app, flags);
  flags.live.add_to(app);
  add_baleen_flags(app, flags);
  flags.hunt.add_to(app);
  flags.chain.add_to(app);
  if (flags.chain.command().empty()) add_other_commands(app, flags);
  app.footer(ChainFlags::help_on_commands());

  std::vector<std::string> last_first{arguments.rbegin(), arguments.rend()};
  for (std::string& argument : last_first) argument = completed(app, argument);
  try {
    app.parse(last_first);
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::ExtrasError&) {
    throw Error("unknown argument " + app.remaining(true).front() + " (see baleen --help)");
  } catch (const CLI::ParseError& error) {
    throw Error(std::string{error.what()} + " (see baleen --help)");
  }
  std::ranges::move(flags.live.assignments(), std::back_inserter(flags.sources.assignments));
  if (flags.list_keywords) return keyword_list();
  if (flags.compatibility) return compatibility_tables();
  if (flags.build_info) return build_text;
  if (flags.dump_config) return config::load(flags.sources).dump();
  return flags.version ? std::optional<std::string>{version_text} : std::nullopt;
}

std::vector<u32> parse_cards(const std::string& list) {
  std::vector<u32> cards;
  if (list == "all") return cards;
  const std::string terminated = list + ',';
  for (std::string_view rest = terminated; !rest.empty();) {
    const std::optional<u32> card = parse_number<u32>(trimmed(take_until(rest, ',')));
    if (!card) throw Error("--gpus: takes all, or card numbers such as 0,2, not '" + list + "'");
    cards.push_back(*card);
  }
  if (cards.size() > EngineSettings::most_gpus)
    throw Error("--gpus: takes at most " + std::to_string(EngineSettings::most_gpus) + " cards");
  return cards;
}

void override_engine(const Flags& flags, EngineSettings& engine) {
  engine.gpus = parse_cards(flags.gpus);
  if (flags.backend == "gpu") engine.backend = BackendChoice::gpu;
  if (flags.backend == "gpu" && flags.explained_sid != 0)
    throw Error("--explain runs on the CPU, so it cannot go with --backend gpu");
  if (flags.backend == "cpu" || flags.explained_sid != 0) engine.backend = BackendChoice::cpu;
  if (flags.checksums == "all") engine.checksums = ChecksumPolicy::validate;
  if (flags.checksums == "none") engine.checksums = ChecksumPolicy::ignore;
  if (!flags.runmode.empty()) engine.threads = flags.runmode == "single" ? 1 : 0;
  if (flags.threads != 0) engine.threads = flags.threads;
  engine.gpu_lanes = flags.gpu_lanes;
  engine.batch_size = flags.batch_size;
  engine.memory = flags.cpu_memory;
  engine.profile = flags.profile;
  engine.fails_after = flags.fails_after;
  engine.flow.separates_captures = flags.hunt.settings.is_independent;
  if (flags.hunt.settings.shares_flows()) engine.shard = *flags.hunt.settings.shard;
}

void override_rule_files(const Flags& flags, RuleSettings& rules) {
  if (!flags.only_rules.empty()) rules.files.clear();
  for (const std::string& pattern : flags.only_rules) config::add_rule_files(pattern, rules);
  for (const std::string& pattern : flags.more_rules) config::add_rule_files(pattern, rules);
}

Settings read_settings(const Flags& flags, const config::Node& root, const config::LiveRequest& live) {
  Settings settings = config::read_settings(root, flags.prevention, config::read_live_settings(root, live));
  settings.sensor.is_daemon = flags.live.is_daemon();
  override_engine(flags, settings.engine);
  override_rule_files(flags, settings.rules);
  settings.rule_errors_fatal = flags.rule_errors_fatal;
  if (!flags.log_folder.empty()) {
    settings.output.folder = flags.log_folder;
  } else if (!flags.captures.empty() && root["default-log-dir"].origin != config::Node::command_line) {
    settings.output.folder = ".";  // As in Suricata, a capture's alerts stay out of the live sensor's logs.
  }
  return settings;
}

}  // namespace

Command parse_command_line(const std::vector<std::string>& arguments) {
  Flags flags;
  if (auto text = read_flags(arguments, flags)) return {.kind = Command::Kind::print_text, .text = std::move(*text)};
  if (flags.compares)
    return {.kind = Command::Kind::compare_logs, .logs = flags.logs, .verbosity = flags.lists_all_flows ? 1U : 0U};
  if (const HuntFlags& hunt = flags.hunt; hunt.merges || hunt.reports)
    return {.kind = hunt.merges ? Command::Kind::merge : Command::Kind::report,
            .folders = hunt.logs,
            .target = hunt.target};
  if (!flags.replay.interface.empty())
    return {.kind = Command::Kind::replay, .captures = {flags.replayed}, .replay = flags.replay};
  const std::optional<chain::Layout> layout = flags.chain.layout();
  const bool filters = layout && layout->has("filter");
  const config::LiveRequest live = flags.live.request(!filters);
  if (flags.captures.empty() && live.empty() && !flags.test)
    throw Error(
        "no capture to read: name one with -r or an interface with -i, or test the rules with -T (see baleen --help)");
  if (!live.empty() && !flags.captures.empty()) throw Error("-r cannot go with live capture");
  if (!live.empty() && flags.explained_sid != 0) throw Error("--explain needs a capture");
  if (layout && flags.explained_sid != 0) throw Error("--explain cannot go with other modules");
  if (layout && !layout->detects() && flags.only_rules.size() + flags.more_rules.size() != 0)
    throw Error("-S and -s are for detect, which the chain lacks");
  if (const std::string flag = flags.hunt.any_given(); !flag.empty() && (layout || !live.empty()))
    throw Error(flag + " is for detection alone, over captures");
  if (flags.hunt.settings.evidence == "-" || names_standard_output(flags.hunt.settings.evidence))
    throw Error("--evidence takes a file, and not standard output");
  std::vector<std::filesystem::path> files_read{flags.live.expression_file()};
  const config::Node root = config::load(flags.sources, &files_read);
  const Command::Kind kind = live.empty() ? Command::Kind::inspect : Command::Kind::watch_links;
  Command command{.kind = flags.test ? Command::Kind::test_configuration : kind,
                  .arguments = arguments,
                  .captures = flags.captures,
                  .files_read = files_read,
                  .rule_cache = flags.no_rule_cache ? "" : rule_cache_folder(),
                  .verbosity = static_cast<u32>(flags.verbosity),
                  .explained_sid = flags.explained_sid,
                  .gpu_memory = flags.gpu_memory,
                  .settings = read_settings(flags, root, live),
                  .hunt = flags.hunt.settings,
                  .recipe = fmt::format("{} {} {}\n{}", flags.checksums, flags.prevention,
                                        flags.hunt.settings.is_independent, root.dump())};
  if (layout)
    command.chain =
        flags.chain.request(*layout, filters ? flags.live.expression() : "",
                            flags.captures.empty() ? "" : flags.captures.front().string(), command.settings);
  refuse_clashing_files(command);
  return command;
}

}  // namespace baleen
