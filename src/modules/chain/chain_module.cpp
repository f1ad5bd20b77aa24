#include "modules/chain/chain_module.hpp"

#include <algorithm>
#include <future>

#include "decode/decoded.hpp"

namespace baleen::chain {

u64 ChainModule::bytes_per_flow() const {
  return chain_.layout().bytes_per_flow() + (detection_ != nullptr ? detection_->bytes_per_flow() : 0);
}

bool ChainModule::wants_flow_ends() const {
  return chain_.layout().any(&ModuleKind::wants_flow_ends) || (detection_ != nullptr && detection_->wants_flow_ends());
}

void ChainModule::reserve(const Unreported& most) {
  if (settings_.needs.leaving || (settings_.needs.changes && chain_.layout().any(&ModuleKind::rewrites)))
    pool_.stock(most.backend, most.lanes * most.batches, most.batch_size / most.lanes);
}

std::unique_ptr<ModuleLane> ChainModule::make_lane(Backend backend, u32 flow_capacity) {
  return std::make_unique<ChainLane>(chain_, settings_, pool_, backend, flow_capacity,
                                     detection_ != nullptr ? detection_->make_lane(backend, flow_capacity) : nullptr);
}

void ChainModule::revise(const std::any& revision) {
  if (detection_ != nullptr) detection_->revise(revision);
}

void ChainModule::judge(std::span<std::any> outputs, Counts& counts, std::vector<Verdict>& verdicts) {
  std::vector<const DepartureBlock*> departures;
  detection_outputs_.clear();
  for (std::any& output : outputs) {
    auto& lane = std::any_cast<LaneOutput&>(output);
    for (const DepartureBlock& block : lane.departures) departures.push_back(&block);
    detection_outputs_.push_back(std::move(lane.of_detection));
  }
  leavers_.merge(departures);  // first, since a batch goes again if the GPU fails in this
  const size_t first = verdicts.size();
  if (detection_ != nullptr) detection_->judge(detection_outputs_, counts, verdicts);
  if (settings_.detection_drops) {
    for (const Verdict& verdict : std::span{verdicts}.subspan(first)) leavers_.drop(verdict.packet);
  }

  const u32 changes = settings_.needs.changes ? mark::dropped | mark::rewritten : 0;
  leavers_.for_each_with(mark::rejected | changes, [&](const Leaver& frame) {
    if (frame.has(mark::rejected)) return verdicts.push_back({frame.number, Rejection::source});
    verdicts.push_back({frame.number, Rejection::none, frame.has(mark::dropped) ? Bytes{} : frame.frame()});
  });
}

void ChainModule::report(std::span<std::any> outputs, Counts& counts) {
  std::vector<Chain::Count>& totals = chain_.counts();
  for (const std::any& output : outputs) {
    const std::vector<u64>& by_slice = std::any_cast<const LaneOutput&>(output).counts;
    for (size_t i = 0; i < by_slice.size(); ++i) totals[i % totals.size()].value += by_slice[i];
  }
  // For a GPU's batch each takes milliseconds, and together they would set the pace.
  std::future<void> logs = std::async(leavers_.are_many() ? std::launch::async : std::launch::deferred, [&] {
    if (detection_ != nullptr) detection_->report(detection_outputs_, counts);
    report_events(outputs);
  });
  if (!leavers_.are_many()) logs.get();
  call_back();
  Counts of_frames;
  sink_.write_frames(leavers_, of_frames);
  if (logs.valid()) logs.get();
  counts += of_frames;
}

// One thread emits all of one module's events at one place, so a stable sort leaves nothing to chance.
void ChainModule::report_events(std::span<std::any> outputs) {
  events_.clear();
  for (const std::any& output : outputs) {
    for (const Emitted& event : std::any_cast<const LaneOutput&>(output).events) events_.push_back(&event);
  }
  std::ranges::stable_sort(events_, {}, [](const Emitted* event) { return std::tie(event->place, event->module); });
  sink_.write_events(events_, chain_);
}

void ChainModule::call_back() const {
  leavers_.for_each_with(mark::callbacks, [&](const Leaver& frame) {
    Packet packet = decoded(frame.as_captured());
    packet.number = frame.number;
    for (const Link& link : chain_.layout().links()) {
      if (frame.has(link.seat.callback_mark)) chain_.instance(link).on_host(packet);
    }
  });
}

}  // namespace baleen::chain
