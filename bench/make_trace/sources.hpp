#pragma once

#include "make_trace/trace.hpp"

namespace baleen::bench {

// The TCP and UDP flows of a small capture, and how often they are replayed.
struct Source {
  std::vector<Flow> flows;
  double weight = 1;
};

// Reads one capture, or a .mix file: lines of a capture's path, from the file's folder, and its weight. Throws Error.
std::vector<Source> read_sources(const std::filesystem::path& path);

}  // namespace baleen::bench
