#include "modules/detect/detect_lane.hpp"

#include <algorithm>
#include <bit>

#include "modules/detect/body_stages.hpp"
#include "modules/detect/evaluate_stages.hpp"
#include "modules/detect/extract_stage.hpp"
#include "modules/detect/rule_change_stage.hpp"
#include "modules/detect/scan_stages.hpp"

namespace baleen {

u64 DetectLane::bytes_per_flow(const RuleImage& rules, const DetectSettings& settings) {
  return ParsingLane::bytes_per_flow + sizeof(FlowMarks) + RuleState::bytes_per_flow(rules) +
         Recorder::bytes_per_flow(settings.record);
}

DetectLane::DetectLane(Backend backend, u32 flow_capacity, const PlacedRules& rules, const DetectSettings& settings,
                       Span<RuleCost> costs, u32 index)
    : index_{index},
      rules_{rules.image()},
      simd_scanner_{rules},
      settings_{settings},
      costs_{costs},
      parsing_{backend, flow_capacity},
      marks_{backend, flow_capacity},
      rule_state_{backend, flow_capacity, rules_},
      recorder_{backend, flow_capacity, settings.record, settings.proto.http} {}

void DetectLane::inspect(Workspace& work, FlowBatch flows) {
  const FlowSettings& flow = settings_.flow;
  units_ =
      parsing_.parse(work, flows,
                     {settings_.proto, flow.release, flow.midstream,
                      settings_.prevention.is_on && settings_.prevention.drops_sessionless, flow.separates_captures});
  order_matches(work, evaluate(work, find_candidates(work, extract(work, find_messages(work)))));
  recorder_.list_visits(work, units_, matches_);
  recorder_.inspect(work, rules_, units_, parsing_.parsed(), matches_, collect_set_values(work));
  if (settings_.tagged_packets) tags_.inspect(work, rules_, units_, matches_, marks_.span());
  drops_.inspect(work, settings_.prevention, flows, marks_.span(), matches_.size());
}

void DetectLane::revise(Executor& executor, const std::any& revision, u32 flow_limit) {
  const auto* found = std::any_cast<RuleChange*>(&revision);
  if (found == nullptr) return;
  RuleChange& change = **found;
  const RuleImage old_rules = std::exchange(rules_, change.rules.image());
  simd_scanner_ = SimdScanner{change.rules};
  settings_.provide(change.rules.source());
  recorder_.use(settings_.record, settings_.proto.http);
  costs_ = {};
  if (change.lanes.empty()) return;
  RuleChange::ForLane& own = change.lanes[index_];
  using Layout = CarryRuleState::Layout;
  executor.for_each(flow_limit, CarryRuleState{marks_.span(), own.numbers, Layout::of(rule_state_, old_rules),
                                               Layout::of(own.state, rules_)});
  executor.wait();
  std::swap(rule_state_, own.state);
}

DetectLane::Messages DetectLane::find_messages(Workspace& work) const {
  const List<u64> labels = work.open_list<u64>(units_.size());
  const List<u32> found = work.open_list<u32>(units_.size());
  u64* in_dialogues = work.allocate_zeroed<u64>(1).data();
  FieldSet wanted = rules_.fields;
  if (settings_.record.needs_bodies()) wanted.add(Field::file_data);
  work.for_each(units_.size(), FindMessages{units_.units, wanted, labels, found, in_dialogues});
  const Span<const u32> encoded = work.close(found);
  const bool joins = work.read(in_dialogues) != 0;
  return {work.sort(work.close(labels), 32, 32 + FindMessages::kind_bits), encoded, joins};
}

u32 DetectLane::unit_bits() const { return std::bit_width(units_.size()); }

DetectLane::Tiles DetectLane::extract(Workspace& work, const Messages& messages) const {
  const bool on_gpu = work.backend() == Backend::gpu;
  // A warp scans 2 KiB in one round, less what alignment wastes. Few units leave warps to spare for shorter chains.
  const u32 round = units_.size() <= few_items / 8 ? kib / 2 : 2 * kib;
  // Many messages share their atomics within each warp, and could not spare the room.
  const u32 heap_piece = on_gpu && messages.labels.size() <= 2 * few_items ? kib : 0;
  u64* long_tiles = work.allocate_zeroed<u64>(1).data();
  const Heap heap = work.open_heap();
  const Span<const u32> encoded = messages.encoded;
  if (messages.need_joining) work.for_each(encoded.size(), JoinBodies{units_.units, encoded, heap});
  work.for_each(encoded.size(), DecodeBodies{settings_.proto.http, units_.units, encoded, heap, work.tally()});
  const Extractor extractor{
      settings_.proto, rules_,      units_, on_gpu ? round - 16 : max_u32, heap_piece, heap, work.open_list<ScanTile>(),
      long_tiles,      work.tally()};
  work.side_by_side(messages.labels.size(), ExtractMessages{extractor, messages.labels}, units_.size(),
                    ExtractPackets{extractor});
  work.close(heap);
  return {work.close(extractor.tiles), static_cast<u32>(work.read(long_tiles))};
}

Span<const u64> DetectLane::find_candidates(Workspace& work, Tiles tiles) {
  const Span<const PatternHit> hits =
      simd_scanner_.is_usable() ? scan_with_simd(work, tiles.all) : scan_tiles(work, tiles);
  const Candidates candidates{rules_, units_, unit_bits(), work.open_list<u64>()};
  work.side_by_side(hits.size(), OfferHits{candidates, hits}, units_.size(), OfferUnfiltered{candidates});
  return work.sort(work.close(candidates.list), 0, unit_bits() + std::bit_width(rules_.rules.count));
}

Span<const PatternHit> DetectLane::scan_tiles(Workspace& work, Tiles listed) const {
  const auto [tiles, long_count] = listed;
  if (work.backend() == Backend::gpu && tiles.size() <= few_items) {
    const TileScanner scanner{rules_, tiles, work.open_list<PatternHit>()};
    work.for_each(tiles.size(), ScanFewTiles{scanner});
    return work.close(scanner.hits);
  }
  const u32 set_bits = std::bit_width(rules_.views.count * View::variants);
  const LabelTiles label{tiles, set_bits, work.allocate<u64>(tiles.size())};
  work.for_each(tiles.size(), label);
  const Span<const u64> labels = work.sort(label.labels, 32, 32 + set_bits + 1);

  // Many tiles repay a crew's copy of the filter, but they are a long chain unless there are crews to fill the card.
  constexpr u32 wanted_crews = 2048;
  constexpr u32 teams = 8;
  const u32 tiles_per_crew = teams * std::clamp(long_count / wanted_crews / teams, 1U, 16U);
  const TileScanner scanner{rules_, tiles, work.open_list<PatternHit>()};
  work.side_by_side(tiles.size() - long_count, ScanShortTiles{scanner, labels.from(long_count)},
                    round_up(long_count, tiles_per_crew) / tiles_per_crew,
                    ScanLongTiles{scanner, labels.first(long_count), tiles_per_crew});
  return work.close(scanner.hits);
}

Span<const PatternHit> DetectLane::scan_with_simd(Workspace& work, Span<const ScanTile> tiles) {
  const List<PatternHit> hits = work.open_list<PatternHit>();
  work.timed("scan", [&] { simd_scanner_.scan(tiles, hits, work.cores()); });
  return work.close(hits);
}

Span<u64> DetectLane::evaluate(Workspace& work, Span<const u64> candidates) const {
  const bool on_gpu = work.backend() == Backend::gpu;
  const Evaluator evaluator{rules_, units_, unit_bits(), work.open_list<u64>(candidates.size()), costs_, work.tally()};
  const List<u64> too_deep = work.open_list<u64>(candidates.size());
  const List<u64> too_long = work.open_list<u64>(candidates.size());
  const EvaluateShort short_ones{evaluator, candidates, on_gpu ? kib : max_u32, too_long, too_deep};
  if (on_gpu && candidates.size() <= few_items) {
    work.side_by_side(candidates.size(), EvaluateLong{evaluator, candidates, too_deep, short_ones.longest_buffer},
                      candidates.size(), short_ones);
  } else {
    work.for_each(candidates.size(), short_ones);
    const Span<const u64> long_ones = work.close(too_long);
    work.for_each(long_ones.size(), EvaluateLong{evaluator, long_ones, too_deep});
  }

  const Span<const u64> deep_ones = work.close(too_deep);
  const u32 workers = lesser(deep_ones.size(), on_gpu ? 256U : 1U);
  work.for_each(workers,
                EvaluateDeep{evaluator, deep_ones, work.allocate<RegexFrame>(workers * EvaluateDeep::frame_count)});
  return work.close(evaluator.matches);
}

void DetectLane::order_matches(Workspace& work, Span<u64> matches) {
  matches_ = work.sort(work.sort(matches, 1, 1 + std::bit_width(rules_.rules.count)), 32, 32 + unit_bits());
  const Span<u64> labels = work.allocate<u64>(matches.size());
  work.for_each(matches.size(), LabelMatches{matches_, units_, labels});
  labels_ = work.sort(labels, 32, 32 + std::bit_width(units_.flows.size()));
  history_ = FlowbitHistory::make(work, matches.size(), settings_.record.flowbits ? rules_.variable_words() : 0);
  events_ = work.open_list<Event>(matches.size());
}

SetValues DetectLane::collect_set_values(Workspace& work) const {
  if (!rules_.defers_lookups || matches_.empty()) return {};
  const SetValues values{matches_, work.allocate<Bytes>(matches_.size())};
  const u32 workers = lesser(matches_.size(), work.backend() == Backend::gpu ? 256U : 1U);
  const Span<RegexFrame> frames = work.allocate<RegexFrame>(workers * most_regex_frames);
  const Heap heap = work.open_heap();
  work.for_each(workers, CollectSetValues{rules_, units_, values, frames, heap});
  work.close(heap);
  return values;
}

void DetectLane::commit(Workspace& work, FlowBatch flows) {
  parsing_.commit(work, flows);
  const CommitMatches matches{rules_,
                              units_,
                              matches_,
                              labels_,
                              marks_.span(),
                              reinterpret_cast<u32*>(rule_state_.variables.data()),
                              reinterpret_cast<TransactionHalves*>(rule_state_.halves.data()),
                              history_,
                              events_,
                              drops_.list(),
                              work.tally()};
  work.for_each(labels_.size(), matches);
  recorder_.commit(work, matches, labels_.empty() ? Span<Event>{} : work.close(events_), parcels_);
  tags_.commit(work, parcels_);
  drops_.commit(work, flows, parsing_.parsed(), parcels_);
}

}  // namespace baleen
