#pragma once

#include <filesystem>

namespace baleen {

// A kill or a full disk can leave a log ending inside a record, which the next writer would bury in its middle.
// This moves those bytes to a line of FILE.cut, or only ends their line if they are whole JSON.
void set_cut_record_aside(const std::filesystem::path& log);

}  // namespace baleen
