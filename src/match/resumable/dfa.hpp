#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "match/resumable/layout.hpp"
#include "match/resumable/nfa.hpp"

namespace baleen::resumable {

// It always has start_state and dead_state, and neither has a report.
struct Dfa {
  std::array<u8, byte_count> class_of{};
  u32 class_count = 0;
  std::vector<u16> next;  // A row of classes for each state.
  std::vector<Report> reports;
  std::vector<u32> report_offsets{0};

  u32 size() const { return static_cast<u32>(report_offsets.size() - 1); }
  std::span<const u16> row(u32 state) const { return {next.data() + size_t{state} * class_count, class_count}; }
  std::span<const Report> reports_of(u32 state) const {
    return {reports.data() + report_offsets[state], reports.data() + report_offsets[state + 1]};
  }

  void add_reports(std::span<const Report> more) { reports.insert(reports.end(), more.begin(), more.end()); }
  // Once its row and its reports have been added.
  void close_state() { report_offsets.push_back(static_cast<u32>(reports.size())); }
};

// These two give nothing if it takes over `max_states`.
std::optional<Dfa> determinize(const Nfa& nfa, u32 max_states);
// Runs both at once. If they are minimal and share no pattern, it is minimal too.
std::optional<Dfa> product(const Dfa& left, const Dfa& right, u32 max_states);

// For the DFA of one pattern. It leaves one as it is that would take too long.
Dfa minimized(Dfa dfa);

}  // namespace baleen::resumable
