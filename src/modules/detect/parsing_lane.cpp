#include "modules/detect/parsing_lane.hpp"

#include <algorithm>
#include <tuple>

#include "flow/stream_store.hpp"
#include "modules/detect/dialogue_stages.hpp"

namespace baleen {
namespace {

auto place_of(const Expectation& own) { return std::tie(own.hosts, own.port, own.packet); }

// Keeps the latest of each pair of hosts before the second latest of any, so that a busy pair crowds out only its own.
// Gives how many went.
u32 keep_fair_share(std::vector<Expectation>& all, u32 count) {
  std::ranges::sort(all, std::ranges::greater{},
                    [](const Expectation& own) { return std::tie(own.hosts, own.packet); });
  std::vector<std::tuple<u32, u64, u32>> ranks;  // in its pair; its age; its index
  for (u32 i = 0, rank = 0; i < all.size(); ++i) {
    rank = i > 0 && all[i].hosts == all[i - 1].hosts ? rank + 1 : 0;
    ranks.emplace_back(rank, ~all[i].packet, i);
  }
  std::ranges::sort(ranks);
  std::vector<Expectation> kept;
  for (u32 i = 0; i < count; ++i) kept.push_back(all[std::get<2>(ranks[i])]);
  std::ranges::sort(kept, {}, place_of);
  return static_cast<u32>(std::exchange(all, std::move(kept)).size()) - count;
}

}  // namespace

// It is set aside before the list of units, which can give back what it leaves only if nothing comes after it.
struct ParsingLane::Room {
  List<HandedFlow> handed;
  List<HandedFlow> rewound;
  List<Expectation> announced;
  Span<u8> is_rewound;
  Span<Bytes> fresh_memos;
  u64* clock;
};

ParsingLane::ParsingLane(Backend backend, u32 flow_capacity)
    : identities_{backend, flow_capacity}, progress_{backend, flow_capacity}, placed_{backend, most_expected} {}

Units ParsingLane::parse(Workspace& work, FlowBatch flows, const WalkSettings& settings) {
  clock_ = 0;
  has_counted_given_up_ = false;
  parsed_ = work.allocate<ParsedFlow>(flows.size());
  const Span<ParsedRun> runs = work.allocate<ParsedRun>(flows.steady_runs.size());
  work.for_each(2 * runs.size(),
                FindRunCuts{settings, flows, work.allocate<RunCuts::Place>(2 * runs.size() * flows.run_length), runs});
  const u32 streams = flows.has_streams ? flows.size() : 0;
  const Room room{work.open_list<HandedFlow>(flows.size()),
                  work.open_list<HandedFlow>(streams),
                  work.open_list<Expectation>(streams == 0 ? 0 : lesser(flows.packet_count + 1, most_expected / 2)),
                  work.allocate<u8>(streams),
                  work.allocate<Bytes>(flows.size()),
                  work.allocate_zeroed<u64>(1).data()};
  const Heap heap = work.open_heap();
  const FlowParsing parsing{
      settings, flows, {identities_.span(), progress_.span()}, parsed_, runs, heap, work.open_list<Unit>()};
  walk_flows(work, parsing, room);
  learn(work, parsing, work.close(room.announced));
  const Span<const HandedFlow> rewound = parse_expected(work, parsing, room);
  const Span<const HandedFlow> handed = work.close(room.handed);
  work.close(heap);
  const Units units{work.close(parsing.units), flows};
  if (const u32 count = handed.size() + rewound.size(); count > 0) {
    const List<Stream> memos = work.open_list<Stream>(count);
    work.for_each(count, ListMemos{flows, handed, rewound, room.is_rewound, room.fresh_memos, memos});
    flows.store->keep_memos(rewound.empty() ? memos.room : work.close(memos));
  }
  return units;
}

void ParsingLane::walk_flows(Workspace& work, const FlowParsing& parsing, const Room& room) {
  ParseDialogues dialogues{
      {parsing, room.handed, work.tally()}, {}, parsing.flows.store->memos(), room.fresh_memos, room.announced};
  if (work.backend() == Backend::gpu && parsing.flows.size() <= few_items / 2) {
    work.for_each(parsing.flows.size(), dialogues);
  } else {
    work.for_each(parsing.flows.size(), dialogues.plain);
    dialogues.handed = work.close(room.handed);
    work.for_each(dialogues.handed.size(), dialogues);
  }
  work.for_each(parsing.runs.size(), ParseRuns{parsing.settings, parsing.flows, parsing.runs, work.tally()});
}

// What is announced in a slice is known only once all its flows have been walked, so the few that it concerns go again.
Span<const HandedFlow> ParsingLane::parse_expected(Workspace& work, const FlowParsing& parsing, const Room& room) {
  if (expected_.empty() || !parsing.flows.has_streams) return {};
  const u64 unit_count = work.read(parsing.units.count);
  if (unit_count > parsing.units.room.size() || work.read(parsing.heap.used) > parsing.heap.capacity)
    throw WorkspaceFull{};
  const Expectations expected{placed_.span().first(static_cast<u32>(expected_.size()))};
  if (std::exchange(placed_is_stale_, false)) {
    work.copy(placed_.span().data(), expected_.data(), expected_.size() * sizeof(Expectation));
    work.wait();
  }
  work.for_each(parsing.flows.size(),
                RewindExpected{parsing, expected, room.rewound, room.is_rewound, room.clock, given_up_, work.tally()});
  has_counted_given_up_ = true;
  clock_ = work.read(room.clock);
  settings_ = parsing.settings;
  const Span<const HandedFlow> rewound = work.close(room.rewound);
  if (rewound.empty()) return {};
  work.for_each(static_cast<u32>(unit_count), VoidRewoundUnits{parsing.units.room, room.is_rewound});
  // The first walk has counted all that these flows had to count, and a file that is merely passed on adds nothing.
  work.for_each(rewound.size(),
                ParseDialogues{{parsing}, rewound, parsing.flows.store->memos(), room.fresh_memos, {}, expected});
  work.for_each(parsing.runs.size(), ParseRuns{parsing.settings, parsing.flows, parsing.runs, {}});
  return rewound;
}

void ParsingLane::learn(Workspace& work, const FlowParsing& parsing, Span<const Expectation> announced) {
  if (announced.empty()) return;
  if (work.read(parsing.heap.used) > parsing.heap.capacity) throw WorkspaceFull{};  // their texts may be missing
  const auto known = static_cast<std::ptrdiff_t>(expected_.size());
  work.download(announced, expected_);
  std::ranges::sort(expected_.begin() + known, expected_.end(), {}, place_of);
  std::ranges::inplace_merge(expected_, expected_.begin() + known, {}, place_of);
  expected_.erase(std::ranges::unique(expected_, {}, place_of).begin(), expected_.end());
  if (expected_.size() > most_expected) given_up_ += keep_fair_share(expected_, most_expected / 4 * 3);
  placed_is_stale_ = true;
}

void ParsingLane::commit(Workspace& work, FlowBatch flows) {
  work.for_each(flows.size(), CommitParsing{flows, parsed_, {identities_.span(), progress_.span()}});
  // The end of a flow may be stamped with a time that packets have yet to reach.
  const u64 now = flows.packet_count == 0 ? 0 : clock_;
  if (has_counted_given_up_) given_up_ = 0;
  const auto has_expired = [&](const Expectation& own) {
    return settings_.moment(own.packet, own.clock) + Expectation::lifetime < now;
  };
  if (now != 0 && std::erase_if(expected_, has_expired) > 0) placed_is_stale_ = true;
}

}  // namespace baleen
