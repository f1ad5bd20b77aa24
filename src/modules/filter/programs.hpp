#pragma once

#include "modules/filter/interpreter.hpp"

namespace baleen::filter {

enum class Choice : u8 { leaves, takes, no_program };

// One expression, compiled for many link types. The image holds:
//   how many link types its directory has, or 0 to take every frame;
//   for each, where its program starts (0 for none): for a little-endian capture in the low half, else in the high;
//   the programs, a word for each instruction.
struct ProgramsView {
  Span<const u64> image;

  BALEEN_HD Choice run(u16 link_type, Bytes frame, u32 wire_size) const {
    if (image[0] == 0) return Choice::takes;
    if (link_type >= image[0]) return Choice::no_program;
    const u64 starts = image[1 + link_type];
    u32 start = static_cast<u32>(starts);
    // The two differ where a frame begins with an address family in its writer's byte order. That is a small number.
    if (start != starts >> 32 && Cursor{frame}.be16() == 0) start = static_cast<u32>(starts >> 32);
    if (start == 0) return Choice::no_program;
    return Interpreter{frame, wire_size}.takes(image.from(start)) ? Choice::takes : Choice::leaves;
  }
};
static_assert(std::is_trivially_copyable_v<ProgramsView>);

}  // namespace baleen::filter
