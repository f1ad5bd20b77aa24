#include "cli/chain_run.hpp"

#include <fmt/core.h>

#include <fstream>
#include <iostream>

#include "capture/ports/tap.hpp"
#include "cli/console.hpp"

namespace baleen {
namespace {

chain::ChainSettings chain_settings_of(const ChainRequest& request, const Settings& settings) {
  return {request.scheduling, {!request.outputs.leaving.empty(), settings.live.is_inline()}, settings.prevention.is_on};
}

}  // namespace

ChainRun::ChainRun(const Command& command, const Placement& placement, Module& detection, Descriptor tap,
                   CaptureShape input)
    : request_{*command.chain},
      log_folder_{command.settings.output.folder},
      chain_{request_.layout, placement.backend, placement.cards, request_.options, request_.interfaces},
      outputs_{request_.outputs, log_folder_, input, std::move(tap),
               command.kind == Command::Kind::watch_links ? console::warn : nullptr},
      module_{chain_, chain_settings_of(request_, command.settings), request_.layout.detects() ? &detection : nullptr,
              outputs_} {}

Descriptor ChainRun::open_requested_tap(const Command& command) {
  return command.chain && !command.chain->outputs.tap.empty() ? open_tap(command.chain->outputs.tap) : Descriptor{};
}

CaptureShape ChainRun::shape_of(const CaptureList& captures) {
  if (captures.captures.empty()) return {};
  const ListedCapture& first = captures.captures.front();
  if (first.is_stream || first.path.empty()) return {};
  std::array<u32, 6> header{};
  std::ifstream{first.path, std::ios::binary}.read(reinterpret_cast<char*>(header.data()), sizeof header);
  const bool is_pcap = header[0] == FileFormat::pcap_microseconds || header[0] == FileFormat::pcap_nanoseconds;
  return is_pcap && header[4] != 0 ? CaptureShape{static_cast<u16>(header[5]), header[4]} : CaptureShape{};
}

Counts ChainRun::relevant(Counts counts) const {
  const auto clear = [&](Counter first, Counter last) {
    for (auto i = static_cast<u32>(first); i <= static_cast<u32>(last); ++i) counts.values[i] = 0;
  };
  const chain::Layout& layout = request_.layout;
  if (!layout.any(&chain::ModuleKind::looks_at_ip)) clear(Counter::link_type_unknown, Counter::other_header_cut);
  if (!layout.reads_streams()) clear(Counter::tcp_checksum_bad, Counter::stream_gap);
  return counts;
}

bool ChainRun::summarise() {
  bool is_faultless = true;
  for (const auto& [text, is_fault, value] : chain_.counts()) {
    if (value == 0) continue;
    if (is_fault) console::error(fmt::format("{}, {} in all", text, value));
    if (!is_fault) console::say(fmt::format("{:>14}  {}", value, text));
    is_faultless = is_faultless && !is_fault;
  }
  if (const std::optional<u64> frames = outputs_.frames_written())
    console::say(fmt::format("{} packets written", *frames));
  if (const std::filesystem::path& events = request_.outputs.events; !events.empty() && events != "-")
    console::say("The modules' events are in " + (log_folder_ / events).lexically_normal().string());
  if (outputs_.lost_lines() != 0) console::error(fmt::format("{} events could not be logged", outputs_.lost_lines()));
  chain_.finish(request_.uses_standard_output ? std::cerr : std::cout);
  return is_faultless && outputs_.lost_lines() == 0;
}

}  // namespace baleen
