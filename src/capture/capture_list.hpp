#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "capture/capture_file.hpp"

namespace baleen {

struct ListedCapture {
  std::string name;
  std::filesystem::path path;                 // empty for standard input
  u64 likely_size = 0;                        // once it is decompressed
  bool is_stream = false;                     // compressed, or a pipe: it can only be read in order
  std::shared_ptr<const CaptureBytes> bytes;  // if it is not a file at all
};

struct CaptureList {
  std::vector<ListedCapture> captures;
  std::vector<std::string> notices;  // each names a file of a folder that is no capture
  std::vector<std::string> faults;   // and each of these one that could not be opened

  u64 likely_size() const;
};

// Takes a file, a pipe, `-` for standard input, or a folder, whose captures are put in the order of their first
// packets. Throws Error if that gives no capture.
CaptureList list_captures(const std::filesystem::path& path);

}  // namespace baleen
