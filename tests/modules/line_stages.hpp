#pragma once

#include "exec/stage.hpp"
#include "flow/flow_batch.hpp"

namespace baleen::test {

// A line of a TCP stream, without its line feed.
struct Line {
  u64 flow = 0;  // the number of its first packet
  u32 side = 0;
  u32 number = 0;
  u32 size = 0;
  u32 byte_sum = 0;

  auto operator<=>(const Line&) const = default;
};

struct LineProgress {
  u64 line_start[2] = {};
  u64 released[2] = {};
  u32 lines[2] = {};
};

// A line is summed only once it is whole, so its start must be kept from batch to batch.
struct FindLines {
  static constexpr const char* name = "lines";
  FlowBatch flows;
  Span<const LineProgress> kept;
  Span<LineProgress> updated;
  List<Line> lines;

  BALEEN_HD void operator()(u32 index) const {
    const FlowWork& flow = flows[index];
    if (flow.streams == nullptr) return;
    LineProgress progress = flow.was_live ? kept[flow.flow] : LineProgress{};
    for (const Step& step : flow.steps) {
      const u64* released = progress.released;
      if (step.starts_flow) progress = {{released[0], released[1]}, {released[0], released[1]}};
      add(step, flow.streams[step.side], progress);
    }
    for (u32 side = 0; side < 2; ++side) flow.streams[side].keep(progress.line_start[side]);
    updated[index] = progress;
  }

  BALEEN_HD void add(const Step& step, const Stream& stream, LineProgress& progress) const {
    u64& start = progress.line_start[step.side];
    for (u64& at = progress.released[step.side]; at < step.released; ++at) {
      if (stream.between(at, at + 1)[0] != '\n') continue;
      Line line{step.totals.first_packet, step.side, ++progress.lines[step.side], static_cast<u32>(at - start)};
      for (const u8 byte : stream.between(start, at)) line.byte_sum += byte;
      lines.push(line);
      start = at + 1;
    }
  }
};

struct CommitLines {
  static constexpr const char* name = "lines: commit";
  FlowBatch flows;
  Span<const LineProgress> updated;
  Span<LineProgress> kept;

  BALEEN_HD void operator()(u32 index) const {
    if (flows[index].streams != nullptr) kept[flows[index].flow] = updated[index];
  }
};

}  // namespace baleen::test
