#pragma once

#include "match/resumable/layout.hpp"

// Each step of a DFA waits for the load of the step before. Running several DFAs abreast lets those loads overlap.
namespace baleen::resumable {

// A GPU waits far longer for a load, and has registers for more.
#ifdef __CUDA_ARCH__
constexpr u32 dfas_abreast = 8;
#else
constexpr u32 dfas_abreast = 4;
#endif

// Dead DFAs are left out after each stretch of a chunk. Most die in a stream's first bytes, so stretches start short.
constexpr u32 shortest_stretch = 16;
constexpr u32 longest_stretch = 256;

template <class OnReport>
BALEEN_HD void for_each_report(Image image, u32 dfa, u32 state, OnReport&& on_report) {
  const u32 offsets = image.dfa(dfa).report_offsets + state;
  for (u32 i = image.words[offsets]; i < image.words[offsets + 1]; ++i) on_report(image.at<Report>(i));
}

struct DfaRunner {
  const u8* tables;
  u32 class_count;
  u32 first_matching;
  u32 state;
  u32 dfa;

  BALEEN_HD void step(u32 byte) {
    state = reinterpret_cast<const u16*>(tables + byte_count)[state * class_count + tables[byte]];
  }
  BALEEN_HD bool matches() const { return state >= first_matching; }
};

BALEEN_HD inline u32 next_live_dfa(Image image, const u16* cells, u32 dfa) {
  while (dfa < image.header().dfa_count && cells[dfa] == dead_state) ++dfa;
  return dfa;
}

// Runs the live DFA `next` and those after it that fit abreast over chunk[begin, end). Gives the first one left.
template <class OnMatch>
BALEEN_HD u32 run_abreast(Image image, u16* cells, u32 next, Bytes chunk, u32 begin, u32 end, OnMatch& on_match) {
  const Header header = image.header();
  DfaRunner runners[dfas_abreast];
  BALEEN_UNROLL
  for (DfaRunner& runner : runners) {
    // A spare runner idles in a dead state, so that all threads of a warp share one loop.
    const bool spare = next == header.dfa_count;
    const DfaEntry& entry = image.dfa(spare ? 0 : next);
    runner = {&image.at<u8>(entry.tables), entry.class_count, entry.first_matching, dead_state, next};
    if (spare) continue;
    runner.state = cells[next];
    next = next_live_dfa(image, cells, next + 1);
  }

  for (u32 i = begin; i < end; ++i) {
    const u32 byte = chunk[i];
    if (byte == header.ignored_byte) continue;
    BALEEN_UNROLL
    for (DfaRunner& runner : runners) runner.step(byte);
    BALEEN_UNROLL
    for (const DfaRunner& runner : runners) {
      if (!runner.matches()) [[likely]]
        continue;
      for_each_report(image, runner.dfa, runner.state, [&](Report report) {
        if (!report.needs_end) on_match(u32{report.pattern}, i + 1);
      });
    }
  }

  BALEEN_UNROLL
  for (const DfaRunner& runner : runners)
    if (runner.dfa < header.dfa_count) cells[runner.dfa] = static_cast<u16>(runner.state);
  return next;
}

template <class OnMatch>
BALEEN_HD void scan_dfas(Image image, u16* cells, Bytes chunk, OnMatch& on_match) {
  const u32 count = image.header().dfa_count;
  for (u32 begin = 0, stretch = shortest_stretch; begin < chunk.size();) {
    u32 next = next_live_dfa(image, cells, 0);
    if (next == count) return;
    const u32 end = begin + lesser(stretch, chunk.size() - begin);
    while (next < count) next = run_abreast(image, cells, next, chunk, begin, end, on_match);
    begin = end;
    stretch = lesser(2 * stretch, longest_stretch);
  }
}

template <class OnMatch>
BALEEN_HD void end_dfas(Image image, const u16* cells, OnMatch& on_match) {
  for (u32 dfa = 0; dfa < image.header().dfa_count; ++dfa) {
    if (cells[dfa] == dead_state) continue;
    for_each_report(image, dfa, cells[dfa], [&](Report report) {
      if (report.needs_end) on_match(u32{report.pattern});
    });
  }
}

}  // namespace baleen::resumable
