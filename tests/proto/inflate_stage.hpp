#pragma once

#include "proto/http/inflate.hpp"

namespace baleen::test {

struct InflateOne {
  static constexpr const char* name = "inflate";
  Compression declared;
  Bytes input;
  Span<u8> output;
  InflateTables* tables;
  Span<u16> marks;
  Inflated* result;

  BALEEN_HD void operator()(u32 /*item*/, Team team) const {
    const Inflated inflated = inflate(declared, input, output, *tables, team, marks);
    if (team.leads()) *result = inflated;
  }
};

}  // namespace baleen::test
