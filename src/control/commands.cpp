#include "control/commands.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "output/eve/stats.hpp"

namespace baleen {
namespace {

using Json = nlohmann::json;

struct Call {
  Controls& controls;
  const Json& request;
  bool& reloads_afterwards;

  std::string argument(const std::string& name) const {
    const Json::json_pointer place{"/arguments/" + name};
    if (!request.contains(place) || !request[place].is_string())
      throw Error("the argument " + name + " must be a string");
    return request[place];
  }
};

Json list_interfaces(const Call& call) {
  Json names = Json::array();
  for (const PortCounts& port : call.controls.stats().ports) names.push_back(port.name);
  return {{"count", names.size()}, {"ifaces", names}};
}

Json describe_interface(const Call& call) {
  const std::string name = call.argument("iface");
  const std::vector<PortCounts> ports = call.controls.stats().ports;
  const auto port = std::ranges::find(ports, name, &PortCounts::name);
  if (port == ports.end()) throw Error("the sensor has no interface named '" + name + "'");
  return {{"pkts", port->received + port->kernel_drops},
          {"drop", port->kernel_drops},
          {"bypassed", port->bypassed},
          {"invalid-checksums", 0}};
}

Json count_rules(const Call& call) {
  const RuleSet& rules = call.controls.rules();
  const auto invalid = static_cast<size_t>(std::ranges::count(rules.skipped, true, &SkippedRule::invalid));
  return Json::array({{{"id", 0},
                       {"rules_loaded", rules.infos.size()},
                       {"rules_failed", invalid},
                       {"rules_skipped", rules.skipped.size() - invalid}}});
}

Json list_failed_rules(const Call& call) {
  Json failed = Json::array();
  for (const SkippedRule& rule : call.controls.rules().skipped)
    failed.push_back(
        {{"tenant_id", 0}, {"filename", rule.file}, {"line", rule.line}, {"sid", rule.sid}, {"error", rule.cause}});
  return failed;
}

Json reload(const Call& call) {
  call.controls.reload_rules();
  return "done";
}

template <bool Adds>
Json edit_dataset(const Call& call) {
  call.controls.edit_dataset(call.argument("setname"), call.argument("settype"), call.argument("datavalue"), Adds);
  return Adds ? "data added" : "data removed";
}

Json list_commands(const Call& call);

const std::map<std::string, Json (*)(const Call&)> commands{
    {"command-list", list_commands},
    {"help", list_commands},
    {"version", [](const Call&) -> Json { return "8.0 compatible: Baleen " BALEEN_VERSION; }},
    {"uptime", [](const Call& call) -> Json { return call.controls.stats().uptime(); }},
    {"shutdown",
     [](const Call& call) -> Json {
       call.controls.shut_down();
       return "shutting down";
     }},
    {"iface-list", list_interfaces},
    {"iface-stat", describe_interface},
    {"dump-counters",
     [](const Call& call) -> Json { return Json::parse(eve_stats_line({}, call.controls.stats())).at("stats"); }},
    {"reopen-log-files",
     [](const Call& call) -> Json {
       call.controls.reopen_logs();
       return "done";
     }},
    {"reload-rules", reload},
    {"ruleset-reload-rules", reload},
    {"ruleset-reload-nonblocking",
     [](const Call& call) -> Json {
       call.reloads_afterwards = true;
       return "done";
     }},
    {"ruleset-stats", count_rules},
    {"ruleset-failed-rules", list_failed_rules},
    {"dataset-add", edit_dataset<true>},
    {"dataset-remove", edit_dataset<false>},
};

Json list_commands(const Call& /*call*/) {
  Json names = Json::array();
  for (const auto& [name, command] : commands) names.push_back(name);
  return {{"count", names.size()}, {"commands", names}};
}

}  // namespace

bool CommandSession::is_whole(std::string_view message) { return Json::accept(message); }

CommandSession::Reply CommandSession::answer(std::string_view message) {
  Reply reply;
  Json result{{"return", "OK"}};
  try {
    const Json request = Json::parse(message);
    if (is_greeted_) {
      const std::string name = request.at("command");
      if (!commands.contains(name)) throw Error("there is no command '" + name + "'; command-list names all");
      result["message"] = commands.at(name)({controls_, request, reply.reloads_afterwards});
    } else {
      const std::string version = request.value("version", "");
      if (version != "0.1" && version != "0.2") throw Error(R"(the first message must be {"version": "0.2"})");
      is_greeted_ = true;
    }
  } catch (const std::exception& error) {
    result = {{"return", "NOK"}, {"message", error.what()}};
  }
  reply.line = result.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  reply.ends_session = !is_greeted_;
  return reply;
}

}  // namespace baleen
