#include "cli/live_flags.hpp"

#include <limits>

#include "base/error.hpp"
#include "cli/chain_flags.hpp"
#include "cli/flag_kinds.hpp"
#include "config/quantity.hpp"
#include "rules/text_file.hpp"

namespace baleen {
namespace {

// Rates go by powers of 1000.
std::optional<double> parse_rate(const std::string& text) {
  if (text == "max") return std::numeric_limits<double>::infinity();
  const std::optional<Quantity> rate = parse_quantity(text);
  if (!rate || rate->count <= 0) return std::nullopt;
  for (double scale = 1; const std::string prefix : {"", "k", "m", "g"}) {
    for (const char* name : {"", "bit", "bit/s", "bps", "pps"}) {
      if (rate->unit == prefix + name) return rate->count * scale;
    }
    scale *= 1000;
  }
  return std::nullopt;
}

CLI::Option* add_rate(CLI::App& app, const std::string& flag, double& target, const char* help) {
  const auto store = [flag, &target](const std::string& text) {
    const std::optional<double> rate = parse_rate(text);
    if (!rate) throw CLI::ValidationError{flag, "takes max, or a rate such as 500M or 2.5G, not '" + text + "'"};
    target = *rate;
  };
  return app.add_option_function<std::string>(flag, store, help)->option_text("RATE");
}

const char* why_stray(const std::string& word) {
  std::error_code absent;
  return std::filesystem::exists(word, absent)
             ? "this flag takes one path, so repeat it, name the folder, or put a pattern for rules in quotes"
             : "it is no command, and an expression is for live capture or for `baleen filter` (see baleen --help)";
}

}  // namespace

void LiveFlags::add_to(CLI::App& app) {
  const std::string group = "Live capture";
  const auto add = [&](const std::string& flag, auto& target, const char* value, const char* help) {
    return app.add_option(flag, target, help)->option_text(value)->group(group)->allow_extra_args(false);
  };
  const auto add_section = [&](const std::string& section, const char* help) {
    app.add_flag("--" + section + "{}", by_section_[section], help)->group(group);
  };
  add("-i", interfaces_, "NAME", "Listen on this interface; may be repeated");
  add_section("af-packet", "Use AF_PACKET on the configured interfaces, or with =NAME on that one");
  add_section("af-xdp", "The same with AF_XDP");
  add_section("pcap", "The same with AF_PACKET and the options under pcap");
  add("-q", netfilter_queues_, "N", "Judge the packets of this netfilter queue")->transform(whole_number(0, 0xffff));
  app.add_option("expression", filter_words_, "Inspect only what this tcpdump expression takes");
  add("-F", filter_file_, "PATH", "Read that expression from a file");
  add("--user", by_key_["run-as.user"], "NAME", "Become this user once the sockets are open");
  add("--group", by_key_["run-as.group"], "NAME", "And this group");
  add("--pidfile", by_key_["pid-file"], "PATH", "Write the process's number here");
  app.add_flag("-D", is_daemon_, "Go into the background once started")->group(group);
  add("--max-latency", by_key_["live.max-latency"], "TIME", "How long a packet may wait for its batch, such as 2ms");
  add("--metrics", by_key_["live.metrics"], "[ADDRESS:]PORT|off", "Where to serve Prometheus's metrics");
  app.add_flag("--fail-open", fails_open_, "Inline, let through what there is no time to inspect")->group(group);
}

std::vector<std::string> LiveFlags::assignments() const {
  std::vector<std::string> assignments;
  for (const auto& [key, value] : by_key_) {
    if (!value.empty()) assignments.push_back(key + '=' + value);
  }
  if (fails_open_) assignments.emplace_back("live.fail-open=yes");
  return assignments;
}

std::string LiveFlags::expression() const {
  std::vector<std::string> words = filter_words_;
  if (!filter_file_.empty()) {
    if (!words.empty()) throw Error("-F cannot go with a filter on the command line");
    for (const TextLine& line : logical_lines(read_text_file(filter_file_, "filter")))
      words.emplace_back(line.text.substr(0, line.text.find('#')));
  }
  return joined(words, " ");
}

config::LiveRequest LiveFlags::request(bool with_filter) const {
  config::LiveRequest request{.interfaces = interfaces_, .netfilter_queues = netfilter_queues_};
  for (const auto& [section, names] : by_section_) {
    if (names.empty()) continue;
    if (!request.section.empty()) throw Error("--" + request.section + " and --" + section + " cannot go together");
    request.section = section;
    std::ranges::copy_if(names, std::back_inserter(request.interfaces),
                         [](const std::string& name) { return name != "true" && name != "{}" && !name.empty(); });
  }
  if (request.section.empty() && !interfaces_.empty()) request.section = "af-packet";
  if (!request.section.empty() && !netfilter_queues_.empty()) throw Error("-q cannot go with an interface");
  if (with_filter) request.filter = expression();
  if (with_filter && !filter_words_.empty() && ChainFlags::is_command(filter_words_.front()))
    throw Error("a command comes first, as in `baleen " + filter_words_.front() + " -r ...`");
  if (request.empty() && !request.filter.empty()) {
    if (filter_words_.empty()) throw Error("-F is for live capture or for `baleen filter`");
    throw Error("unknown argument " + filter_words_.front() + ": " + why_stray(filter_words_.front()));
  }
  return request;
}

CLI::App* add_replay_command(CLI::App& app, std::string& capture, ReplaySettings& settings) {
  CLI::App& replay = *app.add_subcommand("replay", "Send a capture out of an interface, at a set rate or as recorded");
  replay.option_defaults()->group("Options");
  add_path(replay, "capture,-r", capture, "A capture or a folder; it has to fit in memory")->required();
  replay.add_option("-i", settings.interface, "The interface")->option_text("NAME")->required();
  add_rate(replay, "--rate", settings.pace.bits_per_second, "Bits a second, such as 500M, or max")
      ->excludes(add_rate(replay, "--pps", settings.pace.packets_per_second, "Packets a second"));
  replay.add_option("--loop", settings.rounds, "Send it this many times")
      ->type_name("N")
      ->transform(whole_number(1, max_u32));
  replay.add_option("--threads", settings.threads, "Senders; each has some pairs of hosts")
      ->type_name("N")
      ->transform(whole_number(1, 255));
  return &replay;
}

}  // namespace baleen
