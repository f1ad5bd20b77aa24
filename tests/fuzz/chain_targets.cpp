#include <fmt/format.h>

#include <algorithm>

#include "fuzz/targets.hpp"
#include "support/chain_run.hpp"
#include "support/filter_samples.hpp"
#include "support/scratch_folder.hpp"

// The built-in modules. An input's first byte says what to run, and Ethernet frames follow.
namespace baleen::test {
namespace {

constexpr std::array cipher_modes{"gcm", "cbc", "ecb", "ctr", "cfb", "ofb"};
constexpr u32 wrapping_modes = 3;
constexpr u32 first_unwrapping = cipher_modes.size();
constexpr u32 firewall_and_classifier = first_unwrapping + wrapping_modes;
constexpr u32 first_filter = firewall_and_classifier + 1;
constexpr u32 chain_choices = first_filter + filter_samples.size();

const ScratchFolder& chain_files() {
  static const ScratchFolder folder;
  return folder;
}

ChainTrial cipher_trial(const std::string& module, u32 mode) {
  static const std::string key = chain_files().write("key", "correct horse battery staple");
  return {module,
          {{module + ".key-file", key},
           {module + ".mode", cipher_modes.at(mode)},
           {module + ".capture", chain_files().path(cipher_modes.at(mode))}}};
}

ChainTrial flow_trial() {
  static const std::string policy =
      chain_files().write("policy", "default allow\ndrop udp port 53\nreject tcp port 443\n");
  // Compiling the built-in ones would take a fuzzer forty times as long as the run.
  static const std::string patterns = chain_files().write("web.pat", "web\n^get .* http\n");
  return {"firewall,classify", {{"firewall.rules", policy}, {"classify.patterns", patterns}}};
}

void insist_on_libpcaps_choice(const char* expression, const Traffic& traffic, const ChainOutcome& outcome) {
  std::vector<std::string> wanted;
  for (const TimedFrame& timed : traffic.frames) {
    if (timed.bytes.find(authentication_header) != std::string::npos &&
        std::strstr(expression, "protochain") != nullptr)
      return;
    if (libpcap_takes(expression, bytes_of(timed.bytes), timed.bytes.size())) wanted.push_back(timed.bytes);
  }
  insist(outcome.frames() == wanted, std::string{"libpcap disagrees on "} + expression);
}

ChainOutcome run_choice(u32 choice, const Traffic& traffic, Backend backend) {
  Options options{backend};
  options.set_lanes(1);
  options.engine.memory = 64 * u64{mib};
  const auto run = [&](const ChainTrial& trial, const Traffic& input) { return run_chain(trial, input, options, {}); };
  if (choice < first_unwrapping) {
    ChainOutcome outcome = run(cipher_trial("decrypt", choice), run(cipher_trial("encrypt", choice), traffic).leaving);
    insist(outcome.frames() == frames_of(traffic),
           std::string{"frames do not come back from "} + cipher_modes.at(choice));
    return outcome;
  }
  if (choice < firewall_and_classifier) return run(cipher_trial("decrypt", choice - first_unwrapping), traffic);
  if (choice == firewall_and_classifier) return run(flow_trial(), traffic);
  const char* expression = filter_samples.at(choice - first_filter);
  ChainOutcome outcome = run({"filter", {{"filter.expression", expression}}}, traffic);
  insist_on_libpcaps_choice(expression, traffic, outcome);
  return outcome;
}

// The inputs of one choice share a run.
std::string chain_outcomes(const FuzzTarget::Inputs& inputs, Backend backend) {
  std::map<u32, Traffic> by_choice;
  for (std::string_view input : inputs) {
    Traffic& traffic = by_choice[take_byte(input) % chain_choices];
    while (!input.empty()) traffic.add(std::string{take_part(input)});
  }
  std::string text;
  for (const auto& [choice, traffic] : by_choice) {
    const ChainOutcome outcome = run_choice(choice, traffic, backend);
    text += fmt::format("{}\n{}", fmt::join(outcome.frames(), "~~"), outcome.events);
    for (const auto& [name, count] : outcome.counts) text += fmt::format("{} {}\n", name, count);
  }
  return text;
}

}  // namespace

std::vector<FuzzTarget> chain_targets() {
  const auto check = [](std::string_view input) { chain_outcomes({std::string{input}}, Backend::cpu); };
  return {{"chains", check, nullptr, chain_outcomes}};
}

}  // namespace baleen::test
