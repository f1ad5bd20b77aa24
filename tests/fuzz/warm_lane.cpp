#include "fuzz/warm_lane.hpp"

#include "cli/detection.hpp"
#include "engine/deal.hpp"
#include "proto/dialogue/expectation.hpp"

namespace baleen::test {

WarmLane::WarmLane(const PlacedRules& rules, const Options& options)
    : rules_{rules},
      options_{options},
      no_logs_{options.output.eve.front(), {}, unused_},
      maker_{rules, detect_settings_of(options), no_logs_},
      plan_{make_plan(options.engine, on_cpu(""), mib, maker_.bytes_per_flow())},
      front_{Backend::cpu, plan_.front_arena},
      lane_{plan_, 0, options.engine, std::array<Module*, 1>{&maker_}} {}

Inspection WarmLane::inspect(const Traffic& traffic, u16 link_type, u32 frames_per_batch) {
  // Each frame has a block of its own size, so that a sanitizer sees a step past its end.
  std::vector<std::vector<u8>> frames;
  std::vector<Record> records;
  std::vector<u32> clocks;
  for (const TimedFrame& timed : traffic.frames) {
    const Bytes frame = span_of(frames.emplace_back(timed.bytes.begin(), timed.bytes.end()));
    records.push_back({frame, timed.time_us + later_us_, frame.size(), link_type});
    clocks.push_back(second_of(records.back().time_us));
  }
  Inspection seen;
  LogsInMemory logs{options_.output.eve.front(), facts_of(rules_.source()), seen};
  DetectModule detect{rules_, detect_settings_of(options_), logs};
  const DecodeSettings decoding{options_.engine.checksums == ChecksumPolicy::ignore ? ChecksumTest::none
                                                                                    : ChecksumTest::wrong};
  const auto process = [&](const Batch& batch) {
    LaneResult result = lane_.process(batch);
    seen.counts += batch.counts;
    seen.counts += result.counts;
    std::vector<Verdict> verdicts;
    detect.judge(result.module_outputs, seen.counts, verdicts);
    detect.report(result.module_outputs, seen.counts);
  };
  for (u32 first = 0; first < records.size(); first += frames_per_batch) {
    front_.reset();
    const Undealt part{span_of(records).slice(first, frames_per_batch), span_of(clocks).slice(first, frames_per_batch),
                       packets_ + first + 1};
    Batch batch = deal(front_, plan_, 0, part, decoding, front_.allocate<Packet>(part.records.size()));
    batch.clock = part.clocks.back();
    process(batch);
  }
  process({.shares = {{}}, .ends_flows = true});
  packets_ += records.size();
  later_us_ += (second_of(traffic.now_us - Traffic::start_us) + 2 * Expectation::lifetime) * microseconds_per_second;
  return seen;
}

}  // namespace baleen::test
