#include "cli/explanation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "cli/console.hpp"
#include "modules/log_text.hpp"

namespace baleen {
namespace {

constexpr std::array<std::string_view, static_cast<size_t>(Hindrance::count)> hindrance_texts{
    "packets with a bad TCP checksum were left out of the stream; -k none takes them",
    "no handshake was seen, so nothing was reassembled or parsed; see stream.midstream and stream.async-oneside",
    "the stream went beyond stream.reassembly.depth",
    "the capture misses some of the stream",
    "raw bytes were not inspected once TLS was encrypted; see encryption-handling",
};

// As a content would be written.
std::string as_content(std::string_view bytes) {
  std::string text = "\"";
  bool in_hex = false;
  for (const char byte : bytes) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '|' && byte != '"';
    if (is_plain == in_hex) text += '|';
    if (!is_plain && in_hex) text += ' ';
    text += is_plain ? std::string(1, byte) : fmt::format("{:02x}", static_cast<u8>(byte));
    in_hex = !is_plain;
  }
  return text + (in_hex ? "|\"" : "\"");
}

std::string describe(const Endpoints& ends) {
  const auto end = [&](Address address, u16 port) {
    std::string host{address_text(address, ends.ip_version).view()};
    if (!ends.has_ports) return host;
    return ends.ip_version == 6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
  };
  return fmt::format("{} {} -> {}", protocol_name(ends.protocol), end(ends.source, ends.source_port),
                     end(ends.destination, ends.destination_port));
}

void show_excerpt(const Excerpt& excerpt) {
  console::say(fmt::format("    tried {} on {} bytes{}",
                           excerpt.packet == 0 ? "at the flow's end" : fmt::format("at packet {}", excerpt.packet),
                           excerpt.buffer_size,
                           excerpt.cursor == 0 ? "" : fmt::format(", after a match that ends at {}", excerpt.cursor)));
  const bool goes_on = excerpt.offset + excerpt.bytes.size() < excerpt.buffer_size;
  console::say(fmt::format("    {}{}{}", excerpt.offset == 0 ? "" : fmt::format("from {}: ", excerpt.offset),
                           as_content(excerpt.bytes), goes_on ? " ..." : ""));
}

void show_attempt(const Ladder& ladder, const Attempt& attempt) {
  console::say("  " + describe(attempt.ends));
  if (attempt.height < ladder.height()) {
    console::say("    fails " + printable(ladder.conditions[attempt.height]));
  } else if (ladder.stateful.empty()) {
    console::say(
        "    matches, but file.magic, a pass or drop rule, threshold.config or packet-alert-max kept the alert back");
  } else {
    console::say("    matches but for what depends on earlier matches: " + printable(ladder.stateful));
  }
  if (attempt.excerpt) show_excerpt(*attempt.excerpt);
  if (attempt.lacks_buffer) console::say("    the flow never had that buffer");
  for (size_t i = 0; i < hindrance_texts.size(); ++i) {
    if (attempt.hindrances[i]) console::say(fmt::format("    note: {}", hindrance_texts.at(i)));
  }
}

}  // namespace

Ladder ladder_for(u32 sid, const RuleSet& loaded, const RuleSettings& settings) {
  const bool is_loaded = std::ranges::count(loaded.infos, sid, &RuleInfo::sid) != 0;
  if (std::optional<Ladder> ladder = is_loaded ? build_ladder(sid, read_rule_files(settings), settings) : std::nullopt)
    return std::move(*ladder);
  const auto skipped = std::ranges::find(loaded.skipped, sid, &SkippedRule::sid);
  if (skipped == loaded.skipped.end())
    throw Error(fmt::format("--explain: no rule file has the sid {}, unless in a comment", sid));
  throw Error(fmt::format("--explain: the rule {} is not loaded: {}:{}: {}", sid, skipped->file, skipped->line,
                          skipped->cause));
}

void explain(const Ladder& ladder, const Attempts& attempts, const std::map<u64, u32>& alerts_by_flow,
             bool lists_more) {
  std::vector<u64> stopped(ladder.height() + 1);
  std::vector<const Attempt*> silent;
  for (const auto& [flow, attempt] : attempts) {
    if (alerts_by_flow.contains(flow) || attempt.ends.ip_version == 0) continue;
    ++stopped[attempt.height];
    silent.push_back(&attempt);
  }
  console::say("Explaining " + printable(ladder.rule));
  console::say("Flows, by the first condition that they fail:");
  for (u32 i = 0; i < ladder.height(); ++i)
    console::say(fmt::format("{:14}  {}", stopped[i], printable(ladder.conditions[i])));
  console::say(fmt::format("{:14}  none, but did not alert", stopped.back()));
  console::say(fmt::format("{:14}  none, and alerted", alerts_by_flow.size()));

  std::ranges::stable_sort(silent, std::greater{}, [](const Attempt* attempt) {
    return std::tuple{attempt->height, attempt->fits_ends, attempt->hindrances.any(), attempt->excerpt.has_value()};
  });
  silent.resize(std::min<size_t>(silent.size(), lists_more ? 100 : 5));
  if (!silent.empty()) console::say("The closest of those that did not alert:");
  for (const Attempt* attempt : silent) show_attempt(ladder, *attempt);
}

}  // namespace baleen
