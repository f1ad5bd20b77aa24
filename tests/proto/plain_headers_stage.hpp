#pragma once

#include "proto/http/passed_lines.hpp"

namespace baleen::test {

// An item is the text from that byte on.
struct FindPlainHeaders {
  static constexpr const char* name = "plain headers";
  Bytes text;
  Span<http::Lines> found;

  BALEEN_HD void operator()(u32 from, Team team) const {
    const http::Lines lines = http::leading_plain_headers(team, text.from(from));
    if (team.rank == from % team.size) found[from] = lines;
  }
};

}  // namespace baleen::test
