#pragma once

#include "capture/file_format.hpp"
#include "exec/stage.hpp"

namespace baleen {

struct ShortFile {
  static constexpr u32 irregular = max_u32;

  Bytes blocks;  // all that follows its first headers
  FileFormat format;
  Record* records = nullptr;  // null while they are only counted
  u32 count = 0;              // or `irregular`, if it has another header, is corrupt or is cut
};

struct WalkShortFiles {
  static constexpr const char* name = "index: short files";
  static constexpr bool diverges = true;
  Span<ShortFile> files;

  BALEEN_HD void operator()(u32 i) const {
    const ShortFile file = files[i];
    u32 count = 0;
    for (Bytes rest = file.blocks; !rest.empty();) {
      const Block block = file.format.read(rest);
      if (block.size == 0 || block.size > rest.size()) {
        count = ShortFile::irregular;
        break;
      }
      if (block.kind == Block::Kind::packet && file.records != nullptr) file.records[count] = block.record;
      count += block.kind == Block::Kind::packet ? 1 : 0;
      rest = rest.from(block.size);
    }
    files[i].count = count;
  }
};

}  // namespace baleen
