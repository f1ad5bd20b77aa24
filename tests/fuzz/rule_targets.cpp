#include <fstream>

#include "fuzz/targets.hpp"
#include "fuzz/warm_lane.hpp"
#include "rules/rule_cache.hpp"
#include "rules/text_file.hpp"
#include "support/messages.hpp"
#include "support/scratch_folder.hpp"

namespace baleen::test {
namespace {

Traffic little_of_each_protocol() {
  Traffic traffic;
  Connection{traffic}
      .open()
      .send(from_client, http_post("/a/%62?id=12", "name=value", "User-Agent: probe\r\nCookie: a=1\r\n"))
      .send(from_server, http_ok(packed("<html>aaaaaaaaaaaaaaaaaaaaaaaa 1234</html>"), "Content-Encoding: gzip\r\n"))
      .close();
  Connection{traffic, to_port(443)}
      .open()
      .send(from_client, tls_client_hello("a.test"))
      .send(from_server, tls_server_flight(certificate("a.test")));
  traffic.add(udp_frame(dns_query("a.test"), to_port(53)));
  traffic.add(udp_frame(dns_response("a.test", "b.test"), to_port(53).reversed()));
  traffic.add(udp_frame(hex("0003 ffffffffffffffff") + "abc 18446744073709551615 -1", ipv6_route()));
  traffic.add(frame({}, icmp({}, 8, 0, "ping")));
  return traffic;
}

Options options_for_any_rules() {
  Options options;
  options.set_lanes(1);
  options.engine.memory = 32 * u64{mib};
  options.rules.address_groups = {{"HOME_NET", "[10.0.0.0/8]"}, {"EXTERNAL_NET", "!$HOME_NET"}, {"LOOP", "$LOOP"}};
  options.rules.port_groups = {{"HTTP_PORTS", "80"}};
  options.rules.sets.rules_may_write = false;
  return options;
}

// The input is a rule file, of which all that loads is run.
void check_rules(std::string_view input) {
  static const Traffic traffic = little_of_each_protocol();
  Options options = options_for_any_rules();
  if (input.size() % 2 == 0) options.make_inline();
  const RuleSet rules = compile_rules({{"fuzzed.rules", std::string{input}}}, options.rules);
  if (rules.infos.empty()) return;
  const PlacedRules placed{rules, Backend::cpu};
  WarmLane{placed, options}.inspect(traffic, 1, traffic.frames.size());
}

// Each rule gets a sid of its own, or all but one would be left out.
std::vector<Trial> rule_trials(const FuzzTarget::Inputs& inputs) {
  Trial trial{inputs, pcap(little_of_each_protocol()), options_for_any_rules()};
  u32 sid = 10'000;
  for (std::string& text : trial.rule_files) {
    for (size_t at = text.find("sid:"); at != std::string::npos; at = text.find("sid:", at + 1))
      text.replace(at + 4, text.find(';', at) - at - 4, std::to_string(++sid));
  }
  trial.options.engine.memory = 128 * u64{mib};
  trial.options.packet_alert_max = max_u32;
  trial.options.rules.action_order = {"alert", "drop", "reject", "pass"};
  return {trial};
}

// Rules, and then what to do to their stored form: two bytes of a place, and bytes to put there or none to cut it.
void check_rule_cache(std::string_view input) {
  static const ScratchFolder folder;
  const RuleSettings settings = options_for_any_rules().rules;
  const std::vector<RuleText> texts{{"fuzzed.rules", std::string{take_part(input)}}};
  const RuleCacheEntry entry{folder.path("cache"), texts, settings};
  entry.store(compile_rules(texts, settings));
  const std::string stored = read_file(entry.path(), "cache");
  const std::optional<RuleSet> loaded = entry.load();
  if (!loaded) return insist(false, "what was stored is not loaded");
  entry.store(*loaded);
  insist(read_file(entry.path(), "cache") == stored, "what was loaded differs from what was stored");

  const size_t high = take_byte(input);
  const size_t place = (high << 8 | take_byte(input)) * stored.size() >> 16;
  const std::string damaged =
      input.empty() ? stored.substr(0, place) : std::string{stored}.replace(place, input.size(), input);
  std::ofstream{entry.path(), std::ios::binary} << damaged;
  insist(entry.load().has_value() == (damaged == stored), "a damaged file is loaded");
  remove(entry.path());
}

}  // namespace

std::vector<FuzzTarget> rule_targets() {
  return {{"rules", check_rules, rule_trials}, {"rule-cache", check_rule_cache}};
}

}  // namespace baleen::test
