#include "modules/chain/chain_lane.hpp"

#include <algorithm>
#include <future>

#include "modules/chain/routing_stages.hpp"

namespace baleen::chain {

ChainLane::ChainLane(Chain& chain, const ChainSettings& settings, BlockPool& pool, Backend backend, u32 flow_capacity,
                     std::unique_ptr<ModuleLane> detection)
    : chain_{chain},
      layout_{chain.layout()},
      card_{selected_card(backend)},
      settings_{settings},
      courier_{backend, pool},
      beside_{backend},
      detection_{std::move(detection)},
      choosers_(layout_.positions(), ModeChooser{settings.scheduling}) {
  for (const Link& link : layout_.links()) {
    memories_.push_back({{backend, u64{link.kind.bytes_per_flow} * flow_capacity}});
    if (link.seat.is_leading) leading_positions_ = link.seat.position + 1;
  }
}

void ChainLane::admit(Workspace& work, Arrivals& arrivals) {
  const u32 count = arrivals.packets.size();
  const BeginPassages begin{arrivals.packets, arrivals.lane, arrivals.lanes, work.allocate<Passage>(count),
                            work.allocate<u64>(count)};
  work.for_each(count, begin);
  slice_ = {arrivals.decoding, begin.passages, begin.numbers, work.allocate_zeroed<u64>(chain_.counts().size()),
            arrivals.has_wrapped};
  if (count == 0 || leading_positions_ == 0) return;
  for (u32 position = 0; position < leading_positions_; ++position) run_position(work, layout_.at(position));
  if (layout_.follows_flows()) keep_survivors(work, arrivals);
}

void ChainLane::keep_survivors(Workspace& work, Arrivals& arrivals) {
  const Span<const Passage> frames = slice_.frames();
  const CountSurvivors count{frames, work.allocate<u32>(frames.size()), work.allocate_zeroed<u32>(1).data()};
  work.for_each(frames.size(), count);
  work.inclusive_sum(count.ends);
  const ListSurvivors list{frames, count.ends, work.allocate<const Packet*>(work.read(&count.ends.back()))};
  work.for_each(frames.size(), list);
  arrivals.packets = list.survivors;
  slice_.has_wrapped = arrivals.has_wrapped = work.read(count.has_wrapped) != 0;
}

void ChainLane::inspect(Workspace& work, FlowBatch flows) {
  link_flows(work, flows);
  const u32 least_frames = settings_.least_frames_beside.value_or(work.backend() == Backend::gpu ? 32 * kib : max_u32);
  const auto detection = std::ranges::find_if(layout_.links(), &Link::is_detection);
  if (detection == layout_.links().end() || detection->seat.last_choice > 0 || slice_.numbers.size() < least_frames ||
      work.profiles())
    return run_rest(work, leading_positions_);
  for (u32 position = leading_positions_; position < detection->seat.position; ++position)
    run_position(work, layout_.at(position));
  detect_beside_rest(work, *detection);
}

void ChainLane::run_rest(Workspace& work, u32 first_position) {
  for (u32 position = first_position; position < layout_.positions(); ++position)
    run_position(work, layout_.at(position));
  slice_.departures = pack_departures(work, settings_.needs, slice_.frames());
}

// Detection's verdicts are reached on the host, so later modules need nothing of it. Each mostly waits for its longest
// flow.
void ChainLane::detect_beside_rest(Workspace& work, const Link& link) {
  withhold_steps(work, link);
  beside_.borrow_from(work);
  std::future<void> rest = std::async(std::launch::async, [&] {
    select_card(work.backend(), card_);
    try {
      run_rest(beside_, link.seat.position + 1);
    } catch (const WorkspaceFull&) {
      beside_.wait();  // its room is about to be used again
      throw;
    }
    beside_.wait();
  });
  detection_->inspect(work, slice_.routed.flows);
  rest.get();
}

void ChainLane::link_flows(Workspace& work, FlowBatch flows) {
  slice_.routed = {flows};
  if (flows.empty()) return;
  for (const Link& link : layout_.links()) {
    const u64 size = u64{link.kind.bytes_per_flow} * flows.size();
    if (size >= max_u32) throw WorkspaceFull{};
    memories_[link.seat.module].updated = work.allocate<u8>(static_cast<u32>(size)).data();
  }
  const CountSteps count{flows, work.allocate<u32>(flows.size())};
  work.for_each(flows.size(), count);
  work.inclusive_sum(count.counts);
  slice_.routed = {flows, count.counts, work.allocate<u32>(work.read(&count.counts.back()))};

  const Span<const Passage> frames = slice_.frames();
  if (slice_.has_wrapped) {
    slice_.passages = work.allocate<Passage>(frames.size() + flows.packet_count);
    work.copy(slice_.passages.data(), frames.data(), frames.size() * sizeof(Passage));
  }
  const List<Passage> more{slice_.passages.from(frames.size()), work.allocate_zeroed<u64>(1).data()};
  work.for_each(flows.size(), LinkSteps{slice_.routed, slice_.numbers, slice_.passages, more});
}

void ChainLane::run_position(Workspace& work, std::span<const Link> links) {
  const auto detection = std::ranges::find_if(links, &Link::is_detection);
  if (detection != links.end()) {
    withhold_steps(work, *detection);
    detection_->inspect(work, slice_.routed.flows);
  }
  if (detection != links.end() && links.size() == 1) return;

  ModeChooser& chooser = choosers_[links.front().seat.position];
  const u32 frames = slice_.numbers.size();
  const auto now = [&] {
    if (chooser.is_trial(frames)) work.wait();
    return std::chrono::steady_clock::now();
  };
  const auto start = now();
  run_hooks(work, links, chooser.mode(frames));
  chooser.note(frames, std::chrono::duration<double>{now() - start}.count());
}

void ChainLane::run_hooks(Workspace& work, std::span<const Link> links, Scheduling mode) {
  const Span<const Passage> frames = slice_.frames();
  std::vector<Span<const u64>> frames_by_choice;
  Span<const u64> flow_order;
  if (mode != Scheduling::off && !std::ranges::all_of(links, &Link::follows_flows))
    frames_by_choice = group_frames(work, mode, links.front().seat, frames);
  if (mode != Scheduling::off && std::ranges::any_of(links, &Link::follows_flows))
    flow_order = group_flows(work, mode, slice_.routed, slice_.passages);

  // Only the last list that is opened can give its room back, so that for writes is sized by experience.
  const u64 items = frames.size() + slice_.routed.flows.size();
  const u64 most_writes = chain_.tables().empty() ? 0 : writes_per_item_ * items + 4 * kib;
  const List<TableWrite> writes = work.open_list<TableWrite>(lesser<u64>(most_writes, max_u32 / 2));
  const Effects effects{slice_.passages, slice_.decoding, work.open_heap(), work.open_list<Emitted>(),
                        writes,          slice_.counts,   work.tally()};
  for (const Link& link : links) {
    if (link.is_detection()) continue;
    Turn turn = link.follows_flows() ? turn_over_flows(link, effects) : Turn{link.seat, effects, frames.size()};
    if (mode != Scheduling::off) {
      turn.order = link.follows_flows() ? flow_order : frames_by_choice[link.seat.choice];
      turn.items = turn.order.size();
    }
    chain_.instance_on(card_, link).run(work, turn);
  }
  work.close(effects.frames);
  slice_.events.push_back(work.close(effects.events));
  if (most_writes == 0) return;
  if (const u64 made = work.read(writes.count); made > most_writes) writes_per_item_ = made / items + 1;
  slice_.writes.push_back(work.close(writes));
}

void ChainLane::withhold_steps(Workspace& work, const Link& link) {
  const Turn turn = turn_over_flows(link, {slice_.passages});
  work.for_each(turn.items, WithholdSteps{turn});
}

Turn ChainLane::turn_over_flows(const Link& link, const Effects& effects) const {
  const FlowMemories& memories = memories_[link.seat.module];
  return {link.seat, effects, slice_.routed.flows.size(), {}, slice_.routed, memories.lasting.data(), memories.updated};
}

void ChainLane::commit(Workspace& work, FlowBatch flows) {
  if (detection_) detection_->commit(work, flows);
  for (const Link& link : layout_.links()) {
    const FlowMemories& memories = memories_[link.seat.module];
    if (link.follows_flows())
      work.for_each(flows.size(),
                    CommitFlowMemory{flows, link.kind.bytes_per_flow, memories.updated, memories.lasting.data()});
  }
  for (const Span<TableWrite> writes : slice_.writes) {
    if (writes.empty()) continue;
    for (SharedTable& table : chain_.tables()) table.apply(work, writes);
  }
  for (const Span<Emitted> events : slice_.events) {
    if (!events.empty()) work.download(events, output_.events);
  }
  if (!slice_.counts.empty()) work.download(slice_.counts, output_.counts);
  if (!slice_.departures.departures.empty()) output_.departures.push_back(courier_.download(work, slice_.departures));
}

std::any ChainLane::take_output() {
  if (detection_) output_.of_detection = detection_->take_output();
  return std::exchange(output_, {});
}

void ChainLane::revise(Executor& executor, const std::any& revision, u32 flow_limit) {
  if (detection_) detection_->revise(executor, revision, flow_limit);
}

}  // namespace baleen::chain
