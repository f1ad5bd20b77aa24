#include "cli/chain_flags.hpp"

#include "cli/flag_kinds.hpp"
#include "modules/builtin_modules.hpp"
#include "modules/chain/registry.hpp"

namespace baleen {
namespace {

// A flag that stands for an option of built-in modules.
struct ModuleFlag {
  const char* flag;
  std::vector<std::string> modules;
  const char* key;
  const char* value;
  const char* help;
};

const std::vector<ModuleFlag> module_flags{
    {"--firewall-rules", {"firewall"}, "rules", "PATH", "The firewall's rules"},
    {"--patterns", {"classify"}, "patterns", "PATH", "l7-filter patterns: a file, a folder or an archive"},
    {"--key-file", {"encrypt", "decrypt"}, "key-file", "PATH", "The secret to derive keys from"},
    {"--mode", {"encrypt", "decrypt"}, "mode", "MODE", "gcm, cbc or ecb in a wrapper; ctr, cfb or ofb in place"},
    {"--key-bits", {"encrypt", "decrypt"}, "key-bits", "128|192|256", "The size of each connection's key"},
    {"--encrypt-from", {"encrypt"}, "from", "NAME", "Encrypt only what comes by this interface"},
    {"--decrypt-from", {"decrypt"}, "from", "NAME", "Decrypt only what comes by this one"},
    {"--salt-file", {"encrypt", "decrypt"}, "salt-file", "PATH", "In place: the salt, if not beside the capture"},
};

const std::map<std::string, Scheduling> schedulings{{"auto", Scheduling::automatic},
                                                    {"off", Scheduling::off},
                                                    {"sort", Scheduling::sort},
                                                    {"bins", Scheduling::bins},
                                                    {"layers", Scheduling::layers}};

}  // namespace

const char* ChainFlags::help_on_commands() {
  return R"(Commands that take the options above:
  filter [EXPRESSION]              Print or write the packets that tcpdump would take
  firewall --rules PATH            Drop the flows that layer 3 and 4 rules refuse
  classify                         Name each flow's application
  encrypt, decrypt --key-file PATH Cipher payloads under a key for each connection
  run --chain A,B...               Run any of these, detect and loaded modules in one pass)";
}

bool ChainFlags::is_command(std::string_view word) {
  return std::ranges::count(std::array{"filter", "firewall", "classify", "encrypt", "decrypt", "run"}, word) != 0;
}

void ChainFlags::take_command(std::vector<std::string>& arguments) {
  if (arguments.empty() || !is_command(arguments.front())) return;
  command_ = arguments.front();
  arguments.erase(arguments.begin());
}

void ChainFlags::add_to(CLI::App& app) {
  app.option_defaults()->group("Modules");
  const auto add_list = [&](const std::string& flag, std::vector<std::string>& target, const char* value,
                            const char* help) {
    app.add_option(flag, target, help)->option_text(value)->allow_extra_args(false)->take_all();
  };
  app.add_option("--chain", chain_, "The modules in order; the class key chooses among A|B")->option_text("A,B...");
  add_list("--module", libraries_, "FILE.so", "Load modules from this library");
  add_list("--option", assignments_, "MODULE.KEY=VALUE", "Give a module an option");
  const auto dashed = [](const std::string& path) { return names_standard_output(path) ? "-" : path; };
  add_path(app, "-w", leaving_, "Write the packets that leave the chain; - is standard output")->transform(dashed);
  add_path(app, "--dump", dump_, "Write the packets that modules dump")->transform(dashed);
  add_path(app, "--events", events_, "Where modules' events go, in place of events.json")->transform(dashed);
  app.add_option("--tap", tap_, "The TAP device for packets that modules hand to the kernel")->option_text("NAME");
  add_choice(app, "--schedule", scheduling_, {"auto", "off", "sort", "bins", "layers"}, "How to regroup packets");
  app.add_flag("--stats", counts_protocols_, "Print the protocol hierarchy of what the filter takes");
  for (const ModuleFlag& known : module_flags) {
    const bool is_short_too = command_ == "firewall" && known.modules.front() == command_;
    add_list(known.flag + std::string{is_short_too ? ",--rules" : ""}, by_flag_[known.flag], known.value, known.help);
  }
}

std::optional<chain::Layout> ChainFlags::layout() const {
  std::vector<std::string> names;
  for (const std::string& library : libraries_)
    std::ranges::move(chain::load_modules(library), std::back_inserter(names));
  if (command_ != "run") names.push_back(command_.empty() ? chain::Layout::detection : command_);
  if (!chain_.empty() && !command_.empty() && command_ != "run")
    throw Error("--chain goes with run, not with " + command_);
  if (chain_.empty() && names.empty()) throw Error("run needs --chain, as in --chain firewall,detect");
  const bool has_module_flag = std::ranges::any_of(by_flag_, [](const auto& flag) { return !flag.second.empty(); });
  if (command_.empty() && (chain_ + leaving_ + dump_ + events_ + tap_ + scheduling_).empty() && libraries_.empty() &&
      assignments_.empty() && !has_module_flag && !counts_protocols_)
    return std::nullopt;
  std::vector<chain::ModuleKind> kinds = builtin_modules();
  std::ranges::copy(chain::registered_modules(), std::back_inserter(kinds));
  return chain::Layout{chain_.empty() ? joined(names, ",") : chain_, kinds};
}

chain::ModuleOptions ChainFlags::module_options(const chain::Layout& layout, const std::string& expression,
                                                const std::string& capture) const {
  chain::ModuleOptions options;
  const auto offer = [&](const std::string& module, const std::string& key, const std::string& value) {
    if (layout.has(module)) options.emplace(module + '.' + key, value);
    return layout.has(module);
  };
  offer("filter", "expression", expression);
  if (prints_packets()) offer("filter", "print", "yes");
  if (counts_protocols_ && !offer("filter", "stats", "yes"))
    throw Error("--stats is for filter, which is not in the chain");
  if (!capture.empty()) offer("encrypt", "use-time", "yes");
  if (!leaving_.empty() && leaving_ != "-") offer("encrypt", "capture", leaving_);
  if (!capture.empty() && capture != "-") offer("decrypt", "capture", capture);
  const auto encrypts = [](const chain::Link& link) { return std::string_view{link.kind.name} == "encrypt"; };
  if (std::ranges::count_if(layout.links(), encrypts) > 1) offer("encrypt", "twice", "yes");
  for (const ModuleFlag& known : module_flags) {
    for (const std::string& value : by_flag_.at(known.flag)) {
      if (std::ranges::count_if(known.modules,
                                [&](const std::string& module) { return offer(module, known.key, value); }) == 0)
        throw Error(std::string{known.flag} + " is for " + joined(known.modules, " and ") + ", which the chain lacks");
    }
  }
  for (const std::string& assignment : assignments_) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos) throw Error("--option: takes MODULE.KEY=VALUE, not '" + assignment + "'");
    options.emplace(trimmed(assignment.substr(0, equals)), assignment.substr(equals + 1));
  }
  return options;
}

ChainRequest ChainFlags::request(const chain::Layout& layout, const std::string& expression, const std::string& capture,
                                 Settings& settings) const {
  if ((command_ == "encrypt" || command_ == "decrypt") && leaving_.empty() && !settings.live.is_inline())
    throw Error(command_ + " needs -w, or an inline pair of links, for its packets");
  if (layout.has("encrypt") && settings.live.fails_open)
    throw Error("encrypt cannot fail open, since packets would then leave in the clear");
  ChainRequest request{layout, module_options(layout, expression, capture), {leaving_, dump_, events_, tap_}};
  if (events_.empty() && layout.any(&chain::ModuleKind::emits)) request.outputs.events = "events.json";
  if (!events_.empty() && events_ != "-") request.outputs.events = std::filesystem::absolute(events_);
  if (!scheduling_.empty()) request.scheduling = schedulings.at(scheduling_);
  for (const PortSettings& port : settings.live.ports) request.interfaces.push_back(port.name());
  request.uses_standard_output = prints_packets() || leaving_ == "-" || dump_ == "-" || events_ == "-";

  EngineSettings& engine = settings.engine;
  engine.flow = layout.suited(engine.flow);
  // Checksums cost a pass over every byte, and guard only against a sender who would mislead.
  const bool needs_checksums = layout.any(&chain::ModuleKind::looks_at_ip) && command_ != "classify";
  if (!needs_checksums && engine.checksums == ChecksumPolicy::automatic) engine.checksums = ChecksumPolicy::ignore;
  engine.returns_frames = !leaving_.empty() || (settings.live.is_inline() && layout.any(&chain::ModuleKind::rewrites));
  engine.decodes_by_layer = request.scheduling == Scheduling::layers;
  for (const chain::Link& link : layout.links()) {
    if (!gpu::built || link.kind.runs_on_gpu || engine.backend != BackendChoice::automatic) continue;
    engine.backend = BackendChoice::cpu;
    settings.notices.push_back("the module " + std::string{link.kind.name} +
                               " was not compiled by nvcc, and so asks for the CPU");
  }
  if (!layout.detects()) {
    settings.rules = {};
    settings.output = {settings.output.folder, {}, {}};
  }
  return request;
}

}  // namespace baleen
