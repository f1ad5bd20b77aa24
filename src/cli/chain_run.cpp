#include "cli/chain_run.hpp"

#include <fmt/core.h>

#include <iostream>

#include "capture/ports/tap.hpp"
#include "cli/console.hpp"

namespace baleen {
namespace {

chain::ChainSettings chain_settings_of(const ChainRequest& request, const Settings& settings) {
  return {request.scheduling, {!request.outputs.leaving.empty(), settings.live.is_inline()}, settings.prevention.is_on};
}

// Such a run has more to do than to write frames.
bool guards_links(const Command& command) {
  return command.kind == Command::Kind::watch_links && (command.settings.live.is_inline() || command.detects());
}

}  // namespace

ChainRun::ChainRun(const Command& command, const Placement& placement, Module& detection, Descriptor tap,
                   CaptureShape input)
    : request_{*command.chain},
      log_folder_{command.settings.output.folder},
      chain_{request_.layout, placement.backend, placement.cards, request_.options, request_.interfaces},
      outputs_{request_.outputs,
               log_folder_,
               input,
               std::move(tap),
               command.kind == Command::Kind::watch_links ? console::warn : nullptr,
               guards_links(command)},
      module_{chain_, chain_settings_of(request_, command.settings), request_.layout.detects() ? &detection : nullptr,
              outputs_} {}

Descriptor ChainRun::open_requested_tap(const Command& command) {
  return command.chain && !command.chain->outputs.tap.empty() ? open_tap(command.chain->outputs.tap) : Descriptor{};
}

CaptureShape ChainRun::shape_of(const CaptureList& captures) {
  if (captures.captures.empty()) return {};
  const FileHeaders& headers = captures.captures.front().headers;
  if (headers.interfaces().empty() || headers.format({}).pcapng) return {};
  const Interface& only = headers.interfaces().front();
  return only.snap_length != 0 ? CaptureShape{only.link_type, only.snap_length} : CaptureShape{};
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
  for (const std::string& fault : outputs_.faults()) console::error(fault);
  chain_.finish(request_.uses_standard_output ? std::cerr : std::cout);
  return is_faultless && outputs_.lost_lines() == 0 && outputs_.faults().empty();
}

}  // namespace baleen
