#include "sensor/watch_links.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "cli/detection.hpp"
#include "control/control_loop.hpp"
#include "control/listeners.hpp"
#include "sensor/process.hpp"
#include "sensor/sensor.hpp"

namespace baleen {
namespace {

// A default address may be another sensor's, or out of this user's reach, and that must not keep this one from
// starting.
void open_listener(const SensorSettings::Listener& listener, const std::function<void()>& open) try {
  if (!listener.address.empty()) open();
} catch (const Error& error) {
  if (listener.is_required) throw;
  console::warn(error.what());
}

u64 megabits_of(const std::vector<Port>& ports) {
  u64 megabits = 0;
  for (const Port& port : ports) megabits += port.megabits;
  return std::ranges::count(ports, 0U, &Port::megabits) == 0 ? megabits : 0;
}

}  // namespace

bool watch_links(const Command& command) {
  const Settings& settings = command.settings;
  if (command.uses_standard_output()) console::leave_standard_output();
  const std::optional<Account> account = account_to_run_as(settings.sensor);
  std::optional<Daemon> daemon;
  if (settings.sensor.is_daemon) daemon.emplace();
  const Descriptor signals = catch_signals();
  std::optional<PidFile> pid_file;
  if (!settings.sensor.pid_file.empty()) pid_file.emplace(settings.sensor.pid_file);
  const std::vector<Port> ports = open_ports(settings.live);
  Descriptor tap = ChainRun::open_requested_tap(command);
  std::optional<CommandListener> commands;
  Descriptor scrapes;
  open_listener(settings.sensor.commands,
                [&] { commands.emplace(settings.sensor.commands.address, account ? account->user : geteuid()); });
  open_listener(settings.sensor.metrics, [&] { scrapes = listen_for_scrapes(settings.sensor.metrics.address); });
  drop_privileges(account, settings.live.ports.front().mechanism == Mechanism::nfqueue);

  std::future<LoadedRuleSet> loading = std::async(std::launch::async, load_rules, std::cref(command));
  const Placement placement = choose_live_placement(settings.engine, megabits_of(ports));
  LoadedRuleSet loaded = loading.get();
  review_rules(loaded, command);
  Sensor sensor{command, ports, placement, std::move(loaded.rules), std::move(tap)};
  keep_freed_memory();
  console::describe_ports(ports, settings.live);
  sensor.start();
  console::say("Engine started");
  if (daemon) daemon->report_ready();
  const ControlLoop control{sensor, {*signals, commands ? commands->descriptor() : -1, *scrapes}};
  return sensor.run();
}

}  // namespace baleen
