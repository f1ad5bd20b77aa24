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

// The rules are compiled while CUDA starts.
std::unique_ptr<Sensor> make_sensor(const Command& command, const std::vector<Port>& ports, const Descriptor& tap) {
  const std::shared_future<LoadedRuleSet> loading = std::async(std::launch::async, [&] {
    LoadedRuleSet loaded = load_rules(command);
    review_rules(loaded, command);
    return loaded;
  });
  const auto make_on = [&](const Placement& placement) {
    Descriptor own_tap = tap.is_open() ? Descriptor{checked(dup(*tap), "use the tap")} : Descriptor{};
    return std::make_unique<Sensor>(command, ports, placement, loading.get().rules, std::move(own_tap));
  };
  try {
    return make_on(choose_live_placement(command.settings.engine, megabits_of(ports)));
  } catch (const DeviceFault& fault) {
    warn_of_move_to_cpu(fault);
  }
  std::unique_ptr<Sensor> sensor = make_on(on_cpu("the GPU cannot be used"));
  sensor->count_gpu_fault();
  return sensor;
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
  const Descriptor tap = ChainRun::open_requested_tap(command);
  std::optional<CommandListener> commands;
  Descriptor scrapes;
  open_listener(settings.sensor.commands,
                [&] { commands.emplace(settings.sensor.commands.address, account ? account->user : geteuid()); });
  open_listener(settings.sensor.metrics, [&] { scrapes = listen_for_scrapes(settings.sensor.metrics.address); });
  drop_privileges(account, settings.live.ports.front().mechanism == Mechanism::nfqueue);

  const std::unique_ptr<Sensor> sensor = make_sensor(command, ports, tap);
  keep_freed_memory();
  console::describe_ports(ports, settings.live);
  sensor->start();
  console::say("Engine started");
  if (daemon) daemon->report_ready();
  const ControlLoop control{*sensor, {*signals, commands ? commands->descriptor() : -1, *scrapes}};
  return sensor->run();
}

}  // namespace baleen
